export const DESKTOP = { width: 1360, height: 900 };
export const PHONE = { width: 360, height: 740 };
export const THEMES = ['light', 'dark'] as const;
