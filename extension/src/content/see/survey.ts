/** One look at the frame: its tree, its controls and its layers. */

import type { Box, Control } from "./box";
import { Unfolder } from "./collapsed";
import { isTitle, sectionFinder } from "./context";
import { ControlFinder } from "./controls";
import { hoverTest } from "./hover";
import { Layers } from "./layers";
import { type Notices, shownNotices } from "./notices";
import { findHumanCheck, type HumanCheck } from "./obstacle";
import { notePopups } from "./opened";
import { collectSecrets } from "./secrets";
import { textOf } from "./text";
import { Tree } from "./tree";

export class Survey {
  readonly tree: Tree;
  /** In reading order, like every list here. */
  readonly controls: Control[];
  readonly shown: Box[];
  readonly frames: Box[];
  readonly titles: Box[];
  readonly layers: Layers;
  readonly humanCheck: HumanCheck;
  readonly notices: Notices;
  readonly sectionOf: (box: Box) => Box | null;
  readonly showsOnHover = hoverTest();

  /** Where a long run is thinned, what matches `words` and what holds a `pinned` element stay. */
  constructor(words: string[], pinned: Element[]) {
    const tree = new Tree(words, pinned);
    this.tree = tree;
    collectSecrets(tree.shadowRoots);
    tree.inOrder();
    const finder = new ControlFinder(tree);
    const { controls, folds } = finder.search(tree.root);
    new Unfolder(tree, finder, this.showsOnHover).unfoldAll(controls, folds);
    const boxes = tree.inOrder();
    this.controls = controls.sort((a, b) => a.box.order - b.box.order);
    this.shown = boxes.filter((box) => !box.fold);
    this.frames = this.shown.filter(
      (box) => (box.tag === "iframe" || box.tag === "frame") && box.rect.width > 8 && box.rect.height > 8,
    );
    this.titles = boxes.filter((box) => !box.hidden && isTitle(box) && textOf(box));
    this.sectionOf = sectionFinder(this.titles);
    this.layers = new Layers(tree, this.shown, this.controls);
    notePopups(this.shown);
    this.notices = shownNotices(this.shown);
    const drawn = this.controls.filter(({ surface }) => !surface.fold).map(({ box }) => box);
    this.humanCheck = findHumanCheck(this.frames, drawn);
  }
}
