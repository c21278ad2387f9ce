export function Writer() {
  return null;
}
