export function Learned() {
  return null;
}
