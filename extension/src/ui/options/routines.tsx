export function Routines() {
  return null;
}
