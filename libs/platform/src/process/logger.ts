import type { LoggerService } from '@nestjs/common';
import { pino } from 'pino';

/** One JSON object a line, on standard error. Messages are fixed sentences, and what varies goes in fields. */
export const log = pino(
  {
    level: process.env.LANDFALL_LOG_LEVEL ?? 'info',
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // A failed query carries its parameters, which may be keys or users' text.
    redact: { paths: ['err.parameters'], remove: true },
  },
  pino.destination({ dest: 2, sync: true }),
);

/** Nest's own messages, in the same form. Its account of starting up is of interest only when debugging. */
export const nestLogger: LoggerService = {
  log: (detail: unknown) => log.debug({ detail }, 'Nest reported progress'),
  warn: (detail: unknown) => log.warn({ detail }, 'Nest gave a warning'),
  error: (err: unknown) => log.error({ err }, 'Nest reported an error'),
};
