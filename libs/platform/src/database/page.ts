export function pageOf(total: number, offset: number, shown: number): { total: number; next_offset: number | null } {
  return { total, next_offset: offset + shown < total && shown > 0 ? offset + shown : null };
}
