const THEME = 'landfall-theme';

/** The system's theme, unless the other was chosen here. */
export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? '';
}

export function switchTheme(): void {
  const [system, other] = matchMedia('(prefers-color-scheme: dark)').matches ? ['dark', 'light'] : ['light', 'dark'];
  if ((localStorage.getItem(THEME) ?? system) === system) localStorage.setItem(THEME, other);
  else localStorage.removeItem(THEME);
  applyTheme();
}
