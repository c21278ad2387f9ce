/** What the worker may ask of a frame while it carries out a gesture. */

export interface ActApi {
  /** Whether the frame's document has finished loading. */
  loaded(): boolean;
}
