declare module "porter2" {
  export function stem(word: string): string;
}
