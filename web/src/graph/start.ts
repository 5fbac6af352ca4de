export function startGraphs(): void {}
