/** The pages that a run has read, and which of them can be loaded again without changing anything. */

import type { Page } from "../../shared/protocol.gen";
import { addressWarns } from "../consent/risk";

const MAX_PLACES = 400;

export class Places {
  private readonly byTable = new Map<string, { url: string; links: Map<number, string> }>();
  /** Where the links of the last page lead that could not be shown harmless. */
  private doubtful = new Set<string>();

  /** `isView`: a redirect led there, and redirects lead to views. */
  note(page: Page, url: string, isView: boolean): void {
    const { pathname, search } = new URL(url);
    // In /post/12/edit it is the last word that says what the address does.
    const lastWords = pathname.replace(/^.*\/\d+\/(?=\D)/, "");
    const { table, elements = [] } = page;
    const isEditor = elements.some(
      (each) => each.form_method === "post" && each.operations?.includes("type"),
    );
    const mayCommand = addressWarns(lastWords + search) || (this.doubtful.has(page.url) && !isEditor);
    const links = elements.flatMap(({ href, risk }) => (href && risk !== "harmless" ? [href] : []));
    this.doubtful = new Set([...links, ...(mayCommand ? [page.url] : [])]);
    if (mayCommand && !isView && !this.has(url)) return;
    // Only links to the addresses above its own are kept: they lead to the list that a form belongs to.
    const above = elements.filter(({ href, risk }) => href && risk === "harmless" && url.startsWith(href));
    this.byTable.set(table, { url, links: new Map(above.map(({ index, href }) => [index, href as string])) });
    if (this.byTable.size > MAX_PLACES) this.byTable.delete(this.byTable.keys().next().value as string);
  }

  addressOf(table: string, link?: number | null): string | undefined {
    const place = this.byTable.get(table);
    return link == null ? place?.url : place?.links.get(link);
  }

  has(url: string): boolean {
    return [...this.byTable.values()].some((place) => place.url === url);
  }
}
