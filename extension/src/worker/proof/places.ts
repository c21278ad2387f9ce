/** The pages that a run has read, and which of them can be loaded again without changing anything. */

import type { Page } from "../../shared/protocol.gen";
import { addressWarns } from "../consent/risk";

const MAX_PLACES = 400;

export class Places {
  private readonly byTable = new Map<string, string>();

  /** `isView`: a redirect led there, and redirects lead to views. */
  note({ table }: Page, url: string, isView: boolean): void {
    const { pathname, search } = new URL(url);
    // In /post/12/edit it is the last word that says what the address does.
    const lastWords = pathname.replace(/^.*\/\d+\/(?=\D)/, "");
    if (!isView && addressWarns(lastWords + search) && !this.has(url)) return;
    this.byTable.set(table, url);
    if (this.byTable.size > MAX_PLACES) this.byTable.delete(this.byTable.keys().next().value as string);
  }

  addressOf(table: string): string | undefined {
    return this.byTable.get(table);
  }

  has(url: string): boolean {
    return [...this.byTable.values()].includes(url);
  }
}
