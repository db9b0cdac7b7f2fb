/**
 * A handler that has not answered yet sends a pulse each second. NATS never says that a replica has died with a
 * request in hand, and this tells that apart from a call that is only slow, or is meant to wait.
 */
export const PULSE = 'pulse';
export const PULSE_MS = 1000;
export const DEAD_AFTER_MS = 5 * PULSE_MS;
