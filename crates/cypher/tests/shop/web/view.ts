export interface View {
  draw(): string;
}

export class Badge implements View {
  draw(): string {
    return label(1);
  }
}

export function label(count: number): string {
  return `${count}`;
}
