/** How a frame tells the worker of a secret field's value, whose copies may show in other frames and pages. */

export interface TypedSecret {
  typedSecret: string;
}

export interface SecretsApi {
  /** Resolves once the worker knows each value that this frame has learnt. */
  secretsTold(): Promise<unknown>;
}
