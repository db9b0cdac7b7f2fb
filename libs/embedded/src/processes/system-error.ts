/** Such as `ENOENT`. Empty if the error did not come from the operating system. */
export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}
