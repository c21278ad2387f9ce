// Generated from host/tabhand/protocol by 'npm run types'.

export type Protocol =
  | Act
  | ActResult
  | Action
  | AddTexts
  | Admission
  | AdmitAgent
  | AgentAct
  | AgentCall
  | AgentExtract
  | AgentGoal
  | AgentObserve
  | AgentReply
  | AgentRoutine
  | AgentTabs
  | Answer
  | AnswerTable
  | ApprovePlan
  | Ask
  | AskChoice
  | Begin
  | CaptureFigures
  | CapturePictures
  | CarryValue
  | Cell
  | ClearHistory
  | ClearRecent
  | ClickText
  | CloseList
  | CloseTabs
  | Content
  | CoverItems
  | CoverRecords
  | CoverUndo
  | DeleteRoutine
  | Deliver
  | Delivered
  | Detail
  | Details
  | Effect
  | Element
  | EndPreview
  | EndRecording
  | EraseMaps
  | ExportRoutine
  | ExtensionRequest
  | Fact
  | Failure
  | FindPictures
  | FindWriters
  | Finish
  | Foresight
  | ForgetLessons
  | ForgetRuns
  | FreshPage
  | Gesture
  | Hello
  | History
  | HostRequest
  | HostState
  | ImportRoutine
  | Items
  | Lesson
  | Lessons
  | Likeness
  | ListLessons
  | ListMaps
  | ListModels
  | ListRoutines
  | ListTabs
  | ListTurn
  | ListView
  | ListedItem
  | MappedSite
  | MappedSites
  | MarkAnswer
  | ModelInfo
  | ModelList
  | NextRecord
  | Notice
  | Observe
  | Obstacle
  | OpenList
  | OpenTab
  | OpenTabs
  | Option
  | Page1
  | Pager1
  | PaintedText
  | Parameter
  | Passage
  | PastRun
  | PastStep
  | Pictures
  | Ping
  | PlannedStep
  | Pong
  | Preview
  | PreviewRows
  | Progress
  | PullModel
  | PullProgress
  | Question
  | Quote
  | ReadBack
  | ReadContent
  | ReadDetails
  | ReadHistory
  | ReadRecent
  | ReadSettings
  | ReadableTab
  | ReadableTabs
  | Recent
  | RecordRoutine
  | RenameRoutine
  | ReportRows
  | Response
  | RetryRow
  | Reversal
  | ReversalStep
  | RoutineInfo
  | RoutineList
  | RoutineResult
  | RoutineText
  | Row
  | RowDetail
  | RowList
  | RowResult
  | RunResult
  | RunRoutine
  | RunnerUp
  | SaveRecording
  | SaveRoutine
  | ScreenTexts
  | Screened
  | Settings
  | Sheet
  | Shot
  | ShowRow
  | ShownRow
  | Start
  | Step
  | Stop
  | StoredText
  | SwitchHistory
  | Tab
  | TabsOutcome
  | TakeWrites
  | TextsAdded
  | Timings
  | TurnList
  | Understood
  | UndoRun
  | UseTab
  | Write
  | WriteDetails
  | WriteSettings
  | WriterServer
  | Writers
  | Writes;

/**
 * One gesture, or several fills of one form, under one card. Answered with an ActResult.
 */
export interface Act {
  method: "act";
  run: string;
  table: string;
  actions: Action[];
  /**
   * The host knows no way to undo it, which its card will say.
   */
  lasting?: boolean;
}
/**
 * One gesture. Never a selector or code.
 *
 * - `click`: `index`. With `checked`, a toggle is clicked only if it differs.
 * - `double_click`: `index`.
 * - `right_click`: `index`. It opens the page's own menu for that element.
 * - `hover`: `index`.
 * - `type`: `index` and `value`, which replaces the content unless `append` is set. Dates are ISO (2027-03-31) and times 24-hour (14:30) where `value_kind` says so; the extension writes or picks them as the field wants. Sliders and spinners take a number. A suggestion that matches the text is taken unless `suggestion` is false. `enter` presses Enter afterwards. Text whose `input_type` is `in_place` is opened for editing, replaced and committed.
 * - `select`: `index`, and `value` is the option's label. A multi-select adds it, or drops it with `checked` false. A custom select is opened, and searched or scrolled for the label.
 * - `press`: `value` is a key such as `Enter`, `Escape` or `Control+s`; `index` takes the focus first.
 * - `scroll`: `value` is `up`, `down`, `top` or `bottom`; `index` names an inner pane.
 * - `drag`: from `index` onto `to_index`.
 * - `upload`: `index`; the user picks the file.
 * - `wait`: no fields.
 * - `back`: no fields.
 * - `reload`: no fields.
 * - `open_url`: `value` is an http(s) URL that stands in the goal.
 */
export interface Action {
  operation:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "type"
    | "select"
    | "press"
    | "scroll"
    | "drag"
    | "upload"
    | "wait"
    | "back"
    | "reload"
    | "open_url";
  index?: number | null;
  value?: string | null;
  value_kind?: "text" | "date" | "time";
  to_index?: number | null;
  checked?: boolean | null;
  append?: boolean;
  /**
   * For `type`: the text goes in where the caret is, and the rest stays.
   */
  at_caret?: boolean;
  suggestion?: boolean;
  enter?: boolean;
  /**
   * Asks for a card of its own, with a warning. False leaves the step to the extension's rule.
   */
  consequential?: boolean;
}
export interface ActResult {
  /**
   * Only with `acted` was anything done. `stale`: the target is no longer the one shown; decide again.
   */
  verdict: "acted" | "denied" | "unanswered" | "stale" | "refused" | "corrected" | "amended" | "shown";
  detail?: string;
  /**
   * Its card gave a warning, or it set off a write that got a card.
   */
  consequential?: boolean;
  /**
   * With `corrected`, the node that the user pointed at after pressing "Not this one".
   */
  pointed?: string;
  /**
   * With `amended`, what the user changed on the card. After these fills, the step needs no other.
   */
  amendments?: Action[];
  /**
   * With `shown`, what the user did by hand in the step's place.
   */
  shown?: Gesture[];
  /**
   * One per action attempted, in order. A batch ends early at a failure or a stale target.
   */
  effects?: Effect[];
  /**
   * Time spent waiting for the user, which no budget counts.
   */
  waited_ms?: number;
}
/**
 * Something that the user did by hand.
 */
export interface Gesture {
  kind: "click" | "double_click" | "drag" | "edit" | "key" | "open" | "back" | "reload" | "end";
  page: Page;
  index?: number | null;
  to_index?: number | null;
  /**
   * The key, or the address.
   */
  value?: string;
  wrote?: boolean;
}
/**
 * As it was before a click or a key, and after an edit.
 */
export interface Page {
  /**
   * Names this reading. An action must cite the latest one.
   */
  table: string;
  url: string;
  title?: string;
  language?: string;
  elements?: Element[];
  rows?: Row[];
  headings?: string[];
  /**
   * Visible text in reading order, a line per block, with tabs between a table row's cells. Bounded.
   */
  text?: string;
  notices?: Notice[];
  obstacle?: Obstacle | null;
  /**
   * It is a form's direct answer, with no redirect, so its fields may only echo what was sent.
   */
  posted?: boolean;
  /**
   * The tab shows the browser's own error page.
   */
  failed?: boolean;
  /**
   * Elements left out to bound the message. Those that match the request's words are kept first.
   */
  omitted?: number;
  can_scroll_up?: boolean;
  can_scroll_down?: boolean;
  can_go_back?: boolean;
  /**
   * How many of the tab's earlier pages, in a row, are of this origin.
   */
  history_index?: number;
}
export interface Element {
  /**
   * From 1, in reading order. Valid for this table only.
   */
  index: number;
  /**
   * The same for one DOM node in every table of its document, which the part before `-` names.
   */
  node?: string;
  /**
   * An ARIA role. Also `clickable` for a target with no semantics, and `scroller` for an inner pane.
   *
   * A `region` is a drop zone, and a `columnheader` one that sorts.
   */
  role: string;
  /**
   * What a person would call it: its label, its visible text, or the meaning of its icon.
   */
  name?: string;
  /**
   * Weaker words for it, if they add to the name: title, icon, the words of its `name` or `id`.
   */
  hint?: string;
  /**
   * Help text that belongs to it.
   */
  description?: string;
  placeholder?: string;
  operations?: (
    "click" | "double_click" | "right_click" | "hover" | "type" | "select" | "press" | "scroll" | "drag" | "upload"
  )[];
  /**
   * Off-screen and hover-only controls are ready. Covered or behind a modal, they have no operations.
   */
  state?: "ready" | "collapsed" | "covered" | "behind_modal";
  /**
   * The menu button, disclosure or tab that shows it. Acting on a collapsed element opens that first.
   */
  opener?: number | null;
  value?: string | null;
  /**
   * An input's `type`, or `textarea`, `rich`, `code`, `select`.
   *
   * `in_place` is a cell or a title that turns into a field. It is in no form: `type` saves it at once.
   */
  input_type?: string;
  /**
   * The field's `autocomplete` tokens, such as `shipping postal-code`.
   */
  autocomplete?: string;
  /**
   * For a select, native or custom, the options that are in the DOM, shown or not.
   */
  options?: Option[];
  minimum?: string;
  maximum?: string;
  href?: string;
  /**
   * Also `aria-pressed`.
   */
  checked?: boolean | null;
  /**
   * Also `aria-current`, and a tab or menu item that is styled as the active one.
   */
  selected?: boolean | null;
  /**
   * Not null for whatever hides more: menus, disclosures, tree nodes, comboboxes.
   */
  expanded?: boolean | null;
  multiple?: boolean;
  required?: boolean;
  invalid?: boolean;
  read_only?: boolean;
  focused?: boolean;
  /**
   * Its value is never read, and it is never typed into.
   */
  secret?: boolean;
  /**
   * Whether a secret field holds anything.
   */
  filled?: boolean;
  /**
   * The verdict on clicking it. Only `harmless` needs no card; `consequential` shows signs of a change.
   */
  risk?: "" | "harmless" | "unknown" | "consequential";
  submits?: boolean;
  /**
   * Its form's default button, or styled as the main one.
   */
  primary?: boolean;
  /**
   * It shows the next page, or more of this one.
   */
  onward?: boolean;
  /**
   * Shared by the controls of one form.
   */
  form?: number | null;
  form_method?: "" | "get" | "post";
  row?: number | null;
  /**
   * The header above its cell. For a control in a header cell, see `in_header`.
   */
  column?: string;
  in_header?: boolean;
  /**
   * The label of its closest group: legend, radio group, menu, or the text that leads its line.
   */
  group?: string;
  /**
   * The heading it sits under.
   */
  section?: string;
  /**
   * The title of the dialog it is in; empty for an untitled one.
   */
  dialog?: string | null;
  landmark?: "" | "main" | "navigation" | "header" | "footer" | "aside" | "search" | "toolbar" | "menu";
  /**
   * Set where it differs from the page's.
   */
  frame_origin?: string;
  /**
   * Left, top, width and height in CSS pixels, relative to the top frame's viewport.
   */
  box?: [number, number, number, number] | null;
  can_scroll_up?: boolean;
  can_scroll_down?: boolean;
}
export interface Option {
  label: string;
  selected?: boolean;
}
/**
 * One of several like records: a table row, a card, a list item, a message.
 */
export interface Row {
  id: number;
  /**
   * Shared by the rows of one table or list.
   */
  group: number;
  /**
   * From 1, in reading order, not counting header rows.
   */
  position: number;
  /**
   * The rows in the group, including those left out of this table.
   */
  count: number;
  text: string;
  /**
   * Column header to cell text, where the group has headers.
   */
  cells?: {
    [k: string]: string;
  };
  /**
   * Where it has no cells: its pieces of text, such as sender, subject and date.
   */
  parts?: string[];
}
/**
 * An alert, toast or validation message.
 */
export interface Notice {
  text: string;
  kind?: "info" | "success" | "error";
}
/**
 * Something that only the user may deal with.
 */
export interface Obstacle {
  kind: "human_check" | "dialog";
  text?: string;
}
/**
 * What was read back after one action.
 */
export interface Effect {
  /**
   * `failed`: it did not take, as `detail` says. `unknown`: input was sent and contact was lost.
   *
   * `struck`: the user struck this fill out of its card, so it was not made.
   */
  outcome: "done" | "failed" | "unknown" | "struck";
  detail?: string;
  /**
   * The page reacted: navigation, a request, a mutation or a new value.
   */
  changed?: boolean;
  navigated?: boolean;
  /**
   * A request other than GET left the page and was answered without an error.
   *
   * Heartbeats and analytics don't count. After the page's own dialog, the next `wait` reports it.
   */
  wrote?: boolean;
  /**
   * Such a request was answered with an error, and none succeeded.
   */
  rejected?: boolean;
  /**
   * What the field holds now.
   */
  value?: string | null;
  act_ms?: number;
  settle_ms?: number;
  /**
   * Time that the user spent picking a file, which is not in `act_ms`.
   */
  waited_ms?: number;
}
/**
 * Adds what was read in the latest shot to the table, redacted. Answered with TextsAdded.
 */
export interface AddTexts {
  method: "add_texts";
  run: string;
  texts: PaintedText[];
}
export interface PaintedText {
  text: string;
  /**
   * Left, top, width and height in the shot's pixels.
   *
   * @minItems 4
   * @maxItems 4
   */
  box: [number, number, number, number];
}
export interface Admission {
  /**
   * Once a card has refused the run a site, every later AdmitAgent says so.
   */
  verdict: "granted" | "denied" | "unanswered";
  /**
   * Where the run is now, since a click may have opened a tab.
   */
  tab_id: number;
}
/**
 * From here on the run reads only granted sites, and asks for others. Answered with an Admission.
 */
export interface AdmitAgent {
  method: "admit_agent";
  run: string;
  agent: string;
}
/**
 * Answered with an AgentReply, whose page is as the actions left it.
 */
export interface AgentAct {
  /**
   * What the program calls itself. It is shown in the card, and proves nothing.
   */
  agent: string;
  tab_id?: number | null;
  tab_text?: string | null;
  method: "agent_act";
  table: string;
  actions: Action[];
}
export interface AgentCall {
  /**
   * What the program calls itself. It is shown in the card, and proves nothing.
   */
  agent: string;
  tab_id?: number | null;
  tab_text?: string | null;
}
/**
 * Answered with an AgentReply.
 */
export interface AgentExtract {
  /**
   * What the program calls itself. It is shown in the card, and proves nothing.
   */
  agent: string;
  tab_id?: number | null;
  tab_text?: string | null;
  method: "agent_extract";
  what?: string;
  all_pages?: boolean;
}
/**
 * Answered with a RunResult.
 */
export interface AgentGoal {
  /**
   * What the program calls itself. It is shown in the card, and proves nothing.
   */
  agent: string;
  tab_id?: number | null;
  tab_text?: string | null;
  method: "agent_goal";
  goal: string;
}
/**
 * Answered with an AgentReply.
 */
export interface AgentObserve {
  /**
   * What the program calls itself. It is shown in the card, and proves nothing.
   */
  agent: string;
  tab_id?: number | null;
  tab_text?: string | null;
  method: "agent_observe";
  words?: string[];
}
export interface AgentReply {
  result: RunResult;
  tab_id: number;
  page?: Page1 | null;
  columns?: string[];
  rows?: string[][];
}
export interface RunResult {
  status: "done" | "unverified" | "blocked" | "needs_user" | "denied" | "stopped" | "limit" | "error";
  reason: string;
  /**
   * How the goal was read, in plain words. Empty if the run ended before that.
   */
  reading?: string;
  answer?: string | null;
  steps?: Step[];
  /**
   * What the user should know about how it ran, such as a fallback to another model.
   */
  notices?: string[];
}
export interface Step {
  operation:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "type"
    | "select"
    | "press"
    | "scroll"
    | "drag"
    | "upload"
    | "wait"
    | "back"
    | "reload"
    | "open_url";
  label: string;
  /**
   * The step in plain words.
   */
  summary: string;
  decided_by: string;
  /**
   * Null for a rule.
   */
  probability: number | null;
  ms: Timings;
  /**
   * What else the model weighed, likeliest first. For the host's own history: it is never sent.
   */
  runners_up?: RunnerUp[];
}
export interface Timings {
  observe: number;
  decide: number;
  act: number;
  settle: number;
}
export interface RunnerUp {
  label: string;
  probability: number;
}
export interface Page1 {
  /**
   * Names this reading. An action must cite the latest one.
   */
  table: string;
  url: string;
  title?: string;
  language?: string;
  elements?: Element[];
  rows?: Row[];
  headings?: string[];
  /**
   * Visible text in reading order, a line per block, with tabs between a table row's cells. Bounded.
   */
  text?: string;
  notices?: Notice[];
  obstacle?: Obstacle | null;
  /**
   * It is a form's direct answer, with no redirect, so its fields may only echo what was sent.
   */
  posted?: boolean;
  /**
   * The tab shows the browser's own error page.
   */
  failed?: boolean;
  /**
   * Elements left out to bound the message. Those that match the request's words are kept first.
   */
  omitted?: number;
  can_scroll_up?: boolean;
  can_scroll_down?: boolean;
  can_go_back?: boolean;
  /**
   * How many of the tab's earlier pages, in a row, are of this origin.
   */
  history_index?: number;
}
/**
 * Answered with a RunResult.
 */
export interface AgentRoutine {
  /**
   * What the program calls itself. It is shown in the card, and proves nothing.
   */
  agent: string;
  tab_id?: number | null;
  tab_text?: string | null;
  method: "agent_routine";
  name: string;
  values?: {
    [k: string]: string;
  };
}
/**
 * Goes from a client to the host, and on to the extension. Answered with ReadableTabs.
 */
export interface AgentTabs {
  method: "agent_tabs";
}
export interface Answer {
  verdict: "answered" | "denied" | "unanswered";
  index?: number | null;
  text?: string | null;
  shown?: Gesture[];
  waited_ms?: number;
}
export interface AnswerTable {
  columns: string[];
  rows: string[][];
  /**
   * For each column, what each row's cell sorts by, where that is a number or a date.
   */
  keys?: (number | null)[][];
  /**
   * Each row is a group and its result.
   */
  grouped?: boolean;
  omitted?: number;
}
/**
 * It waives no step's own card. Answered with an ActResult, `acted` meaning yes.
 */
export interface ApprovePlan {
  method: "approve_plan";
  run: string;
  steps: string[];
  /**
   * Why it needs approval, if it is not that a language model made it.
   */
  why?: string;
}
/**
 * Answered with an Answer.
 */
export interface Ask {
  method: "ask";
  run: string;
  question: Question;
}
/**
 * A card that asks the user. `choose` offers `candidates`; `value` takes text; `hand_over` waits.
 *
 * `show` waits too, and records what the user does meanwhile.
 */
export interface Question {
  kind: "choose" | "value" | "hand_over" | "show";
  text: string;
  table?: string;
  /**
   * Elements to show in the page.
   */
  candidates?: number[];
  /**
   * For `value`: lines of text that the user may edit, and then approves.
   */
  draft?: string;
}
/**
 * A card with these answers. Answered with an Answer, whose `index` counts them from 0.
 */
export interface AskChoice {
  method: "ask_choice";
  run: string;
  text: string;
  options: string[];
}
/**
 * Bind a run to a tab: by id, by text in its title or URL, or else the active one. Answered with Tab.
 */
export interface Begin {
  method: "begin";
  run: string;
  goal: string;
  tab_id?: number | null;
  tab_text?: string | null;
}
/**
 * The charts and images in view, to be looked at and never clicked. Answered with a Shot.
 */
export interface CaptureFigures {
  method: "capture_figures";
  run: string;
}
/**
 * Answered with a Shot.
 */
export interface CapturePictures {
  method: "capture_pictures";
  run: string;
}
/**
 * Says where a value that is about to be typed was read, so that its card names both sites.
 */
export interface CarryValue {
  method: "carry_value";
  run: string;
  tab_id: number;
  /**
   * As it stands in that tab's last reading.
   */
  value: string;
  /**
   * The same, or its digits as a number or date field needs them.
   */
  typed: string;
}
/**
 * What a cell's markup says beyond its text.
 */
export interface Cell {
  /**
   * The full address of its first link.
   */
  link?: string;
  /**
   * Its tooltip, where that differs from its text: often the exact date, or text that was cut short.
   */
  title?: string;
  /**
   * The `datetime` attribute of a time in it.
   */
  datetime?: string;
  /**
   * What a badge, an icon or a tick box in it stands for. A cell with no text has this as its text.
   */
  state?: string;
  /**
   * It is the cell of the row above, which spans this one too. Its text is repeated here.
   */
  spanned?: boolean;
  /**
   * It holds only buttons, or a box that selects the row.
   */
  control?: boolean;
}
/**
 * Answered with a History.
 */
export interface ClearHistory {
  method: "clear_history";
  /**
   * Only this run.
   */
  id?: string | null;
  /**
   * Only the runs that this finds.
   */
  search?: string;
}
/**
 * Answered with Recent. The runs stay in the history.
 */
export interface ClearRecent {
  method: "clear_recent";
}
/**
 * Always gets its own card, and lapses if the pixels have changed. Answered with an ActResult.
 */
export interface ClickText {
  method: "click_text";
  run: string;
  table: string;
  action: Action;
}
/**
 * Ends the walk and what its card allowed, and scrolls back to where the user was.
 */
export interface CloseList {
  method: "close_list";
  run: string;
  /**
   * Leave the scroll position as it is.
   */
  stay?: boolean;
}
/**
 * One card lists them. Answered with TabsOutcome.
 */
export interface CloseTabs {
  method: "close_tabs";
  run: string;
  tab_ids: number[];
}
export interface Content {
  page: Page1;
  sheets?: Sheet[];
  facts?: Fact[];
  passages?: Passage[];
  /**
   * The page is too large to be read to its end.
   */
  cut?: boolean;
}
/**
 * A table or a repeated list, with all its rows.
 */
export interface Sheet {
  kind?: "table" | "list";
  /**
   * Its caption, or the heading that it sits under.
   */
  title?: string;
  /**
   * The words of its markup, which may say what kind of thing it lists.
   */
  marks?: string;
  /**
   * It lies outside the page's main content.
   */
  aside?: boolean;
  /**
   * Empty for a column without a name.
   */
  columns?: string[];
  /**
   * Tell the columns apart, also unnamed ones, on each of the list's pages.
   */
  column_keys?: string[];
  /**
   * Each cell's whole text, with a line break between its lines, and without what is struck out.
   */
  rows?: string[][];
  /**
   * One for each row. Empty for a row that is no longer in the page.
   */
  nodes?: string[];
  /**
   * One for each row.
   */
  details?: RowDetail[];
  /**
   * Rows that the markup sets apart from the data: a table's foot, pinned rows, remarks across it.
   */
  footer?: string[][];
  footer_nodes?: string[];
  /**
   * It holds more rows than are drawn, and draws the others as it is scrolled.
   */
  partial?: boolean;
  /**
   * The node that scrolls it, unless the page does.
   */
  pane?: string;
  /**
   * How many rows it has in all, where ARIA says so.
   */
  declared?: number;
}
export interface RowDetail {
  /**
   * Given by the walker: names the record on whichever page it shows. Twins have one each.
   */
  key?: string;
  /**
   * Given by the walker: the page that it was seen on.
   */
  page?: number;
  /**
   * A digest of the ids, links and form values by which the markup tells it from other rows.
   */
  ref?: string;
  /**
   * Where it lies in a list that scrolls: its declared index, or else its distance from the top.
   */
  offset?: number;
  /**
   * By column, for the cells that have any.
   */
  cells?: {
    [k: string]: Cell;
  };
  /**
   * Its toggles by name, with whether they are on, and buttons such as "Unstar", with null.
   */
  buttons?: {
    [k: string]: boolean | null;
  };
  /**
   * Set apart from the rows around it by header cells or bold type, as totals often are.
   */
  emphasized?: boolean;
  /**
   * One of its cells spans several columns. The text stands in the first of them.
   */
  merged?: boolean;
  /**
   * Its depth in a tree, from 1.
   */
  level?: number;
}
/**
 * A value that the markup or the layout sets beside a label.
 */
export interface Fact {
  label: string;
  value: string;
  node: string;
  /**
   * The headings above it, and the title of the card that it is in.
   */
  section?: string;
}
/**
 * A paragraph, or any other line of text.
 */
export interface Passage {
  text: string;
  node: string;
  section?: string;
  kind?: "text" | "heading" | "link";
  aside?: boolean;
}
/**
 * One card for one command on each of these rows of the tab's site. Any other step asks as usual.
 *
 * - `control`: each row's control is clicked. With `select`, `command` is chosen in it.
 * - `menu`: it is clicked, and then the item named `command` in the menu that it opens.
 * - `page`: it is a link, and `command` is clicked on the page that it opens.
 * - `boxes`: it is ticked, and then the list's `command` is used while only listed rows are ticked.
 * - `tick`, `untick`: it is a toggle, and is put in that state.
 */
export interface CoverItems {
  method: "cover_items";
  run: string;
  way: "control" | "select" | "menu" | "page" | "boxes" | "tick" | "untick";
  command: string;
  items: ListedItem[];
  /**
   * The rows come from a walk. Each is covered once `show_row` has brought it into view.
   */
  walked?: boolean;
  /**
   * Part of the list could not be read.
   */
  partial?: boolean;
  /**
   * Sentences on how the goal's words were read, where the user may have meant other rows.
   */
  guesses?: string[];
}
export interface ListedItem {
  /**
   * The row's text as the table has it. For a box that is in no row, its name.
   *
   * For a walked row, its cells with tabs between them.
   */
  text: string;
  /**
   * The name of the control that is used in it. For a walked row, the words that this name begins with.
   */
  control: string;
}
/**
 * One card for these steps, each done at most once for each record. Any other step asks as usual.
 */
export interface CoverRecords {
  method: "cover_records";
  run: string;
  origin: string;
  steps: PlannedStep[];
  /**
   * Each record's values, exactly as the actions will carry them.
   */
  records: string[][];
}
export interface PlannedStep {
  operation:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "type"
    | "select"
    | "press"
    | "scroll"
    | "drag"
    | "upload"
    | "wait"
    | "back"
    | "reload"
    | "open_url";
  /**
   * The element's name, exactly. Null where it is one of the record's values.
   */
  name?: string | null;
  /**
   * What is typed, chosen or pressed. Null where it is one of the record's values, or there is none.
   */
  value?: string | null;
  enter?: boolean;
}
/**
 * One card for these steps, each taken at most once and in order. Answered with an ActResult.
 */
export interface CoverUndo {
  method: "cover_undo";
  run: string;
  reversals: Reversal[];
}
export interface Reversal {
  address: string;
  steps: ReversalStep[];
}
export interface ReversalStep {
  operation:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "type"
    | "select"
    | "press"
    | "scroll"
    | "drag"
    | "upload"
    | "wait"
    | "back"
    | "reload"
    | "open_url";
  role: string;
  name?: string;
  /**
   * The words that tell its row from the others.
   */
  row?: string;
  value?: string | null;
  checked?: boolean | null;
  enter?: boolean;
}
export interface DeleteRoutine {
  method: "delete_routine";
  name: string;
}
/**
 * Hands an export to the user, in parts that fit a message. Each part is answered with Delivered.
 */
export interface Deliver {
  method: "deliver";
  run: string;
  to: "csv" | "json" | "xlsx" | "clipboard";
  /**
   * The file's name, without its ending.
   */
  name?: string;
  /**
   * Text, or base64 for a workbook.
   */
  part: string;
  more?: boolean;
}
export interface Delivered {
  /**
   * Where the browser saved the file.
   */
  path?: string;
}
export interface Detail {
  /**
   * As HTML's `autocomplete` names it.
   */
  kind:
    | "given-name"
    | "family-name"
    | "email"
    | "tel"
    | "organization"
    | "organization-title"
    | "address-line1"
    | "address-line2"
    | "postal-code"
    | "address-level2"
    | "address-level1"
    | "country"
    | "bday"
    | "url"
    | "other";
  /**
   * What the user calls it.
   */
  label: string;
  value: string;
  /**
   * Other names of the value that a list may use: a country's code, and its name in other languages.
   *
   * @maxItems 20
   */
  also?:
    | []
    | [string]
    | [string, string]
    | [string, string, string]
    | [string, string, string, string]
    | [string, string, string, string, string]
    | [string, string, string, string, string, string]
    | [string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string, string, string, string, string]
    | [string, string, string, string, string, string, string, string, string, string, string, string, string, string]
    | [
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string
      ]
    | [
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string
      ]
    | [
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string
      ]
    | [
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string
      ]
    | [
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string
      ]
    | [
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string,
        string
      ];
}
export interface Details {
  /**
   * @maxItems 100
   */
  details?: Detail[];
  problem?: string;
}
/**
 * The popup has closed, so the host drops the page.
 */
export interface EndPreview {
  method: "end_preview";
  glance: string;
}
/**
 * Ends a recording that a client began.
 */
export interface EndRecording {
  method: "end_recording";
  name: string;
  keep?: boolean;
}
/**
 * Answered with the MappedSites that are left.
 */
export interface EraseMaps {
  method: "erase_maps";
  /**
   * Null for every site.
   */
  origins?: string[] | null;
}
/**
 * Answered with RoutineText.
 */
export interface ExportRoutine {
  method: "export_routine";
  name: string;
}
export interface ExtensionRequest {
  id: number;
  call: Ping | Begin | Understood | Observe | Act | Ask | Progress | Finish | PullProgress;
}
/**
 * Answered with a Pong.
 */
export interface Ping {
  method: "ping";
}
/**
 * How the goal was read. It comes before the run's first card, and again if an answer changes it.
 */
export interface Understood {
  method: "understood";
  run: string;
  /**
   * In plain words, one step a line, with nested lines indented by two spaces.
   */
  reading: string;
  /**
   * The extension refuses every write from here on. A later message can't lift it.
   */
  read_only?: boolean;
}
/**
 * Answered with a Page.
 */
export interface Observe {
  method: "observe";
  run: string;
  /**
   * The goal's words, so that a huge page keeps the rows they name.
   */
  words?: string[];
}
export interface Progress {
  method: "progress";
  run: string;
  step?: Step | null;
  notice?: string | null;
  items?: Items | null;
}
/**
 * How far a bulk job has got.
 */
export interface Items {
  total: number;
  ended: number;
  troubles?: string[];
}
/**
 * Ends the run: a pending card is removed and the debugger detached.
 */
export interface Finish {
  method: "finish";
  run: string;
  result: RunResult;
  can_undo?: boolean;
  table?: AnswerTable | null;
}
export interface PullProgress {
  method: "pull_progress";
  name: string;
  done_bytes: number;
  total_bytes: number;
}
export interface Failure {
  code:
    | "bad_request"
    | "version_mismatch"
    | "timeout"
    | "disconnected"
    | "busy"
    | "no_tab"
    | "restricted_page"
    | "site_blocked"
    | "tab_closed"
    | "stopped"
    | "denied"
    | "model_unavailable"
    | "internal";
  message: string;
}
/**
 * Takes no screenshot. Answered with Pictures.
 */
export interface FindPictures {
  method: "find_pictures";
  run: string;
}
/**
 * Asks one address for its models, or else the usual ones. Answered with Writers.
 */
export interface FindWriters {
  method: "find_writers";
  url?: string;
}
export interface Foresight {
  /**
   * Ask again with this.
   */
  needs?: "" | "page" | "sheets";
  reading?: string;
  /**
   * Other readings, about which a run would ask.
   */
  rivals?: string[];
  /**
   * Words that were not understood.
   */
  loose?: string[];
  /**
   * The run's first step.
   */
  actions?: Action[];
  /**
   * The elements that are next likeliest for it.
   */
  others?: number[];
  /**
   * The nodes of the rows in sight that a condition picks.
   */
  rows?: string[];
  /**
   * How many rows in sight it was held against.
   */
  row_count?: number | null;
  /**
   * Whole goals that begin as this one does.
   */
  completions?: string[];
}
/**
 * Answered with the Lessons that are left.
 */
export interface ForgetLessons {
  method: "forget_lessons";
  ids: string[];
}
/**
 * Tells a host, and through it the extension, to drop what it holds of runs that were deleted.
 */
export interface ForgetRuns {
  method: "forget_runs";
  id?: string | null;
  /**
   * Only this run, which was in this tab.
   */
  tab_id?: number | null;
}
export interface FreshPage {
  /**
   * Null if loading its address again may change something, if it failed, or if it left the origin.
   */
  page?: Page1 | null;
  status?: number;
  /**
   * Where the load ended.
   */
  url?: string;
  /**
   * The pages of its list that followed.
   */
  later?: Page1[];
  /**
   * Its list has further rows, which only a script or a form would bring.
   */
  has_more?: boolean;
}
/**
 * The extension's first request, and its health check. Answered with a HostState.
 */
export interface Hello {
  method: "hello";
  protocol: number;
  /**
   * Load the model now, because a goal is likely to follow.
   */
  warm?: boolean;
}
export interface History {
  on: boolean;
  /**
   * The newest first.
   */
  runs?: PastRun[];
  /**
   * The ids of those that changed something which is not yet undone.
   */
  undoable?: string[];
  more?: boolean;
  /**
   * Files that were skipped, being damaged or of a newer version.
   */
  unreadable?: number;
}
export interface PastRun {
  id: string;
  /**
   * When it ended or was last written, in seconds since 1970.
   */
  at: number;
  /**
   * As typed, with any secret masked. Empty if `withheld`.
   */
  goal: string;
  /**
   * The goal that a follow-up would repeat. Empty for a routine, or another program's single step.
   */
  meant?: string;
  routine?: string;
  /**
   * The routine that it replayed, and the values by parameter.
   */
  values?: {
    [k: string]: string;
  };
  /**
   * Its words could not be screened, or may have held a secret in version 0.1.0, so none are kept.
   */
  withheld?: boolean;
  /**
   * The program that asked for it.
   */
  agent?: string;
  tab_id: number;
  /**
   * Where it began its work.
   */
  url: string;
  title?: string;
  status: "done" | "unverified" | "blocked" | "needs_user" | "denied" | "stopped" | "limit" | "error";
  reason?: string;
  steps?: PastStep[];
  /**
   * Later steps that were not kept.
   */
  omitted?: number;
  /**
   * Each value that it entered, and the label of its field.
   */
  fills?: {
    [k: string]: string;
  };
}
export interface PastStep {
  operation:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "type"
    | "select"
    | "press"
    | "scroll"
    | "drag"
    | "upload"
    | "wait"
    | "back"
    | "reload"
    | "open_url";
  label: string;
  /**
   * The step in plain words.
   */
  summary: string;
  decided_by: string;
  /**
   * Null for a rule.
   */
  probability: number | null;
  ms: Timings;
  runners_up?: RunnerUp[];
}
export interface HostRequest {
  id: number;
  call: Hello | Start | Stop | ReadSettings | WriteSettings | ListModels | PullModel;
}
/**
 * Run a goal. Answered with the RunResult when the run ends.
 */
export interface Start {
  method: "start";
  goal: string;
  tab_id?: number | null;
  tab_text?: string | null;
  decider?: ("auto" | "builtin" | "laya") | null;
  model?: string | null;
  /**
   * Someone is at the tab, and may be asked to show the way where it is not found.
   */
  may_show?: boolean;
}
export interface Stop {
  method: "stop";
  /**
   * On the control socket it is ignored: a client stops the runs that it started.
   */
  run: string;
}
/**
 * Answered with Settings.
 */
export interface ReadSettings {
  method: "read_settings";
}
/**
 * Answered with the Settings as stored.
 */
export interface WriteSettings {
  method: "write_settings";
  settings: Settings;
}
export interface Settings {
  version?: 1;
  decider?: "auto" | "builtin" | "laya";
  /**
   * A named checkpoint, a Hugging Face repo, a folder, or the URL of a System One endpoint.
   */
  model?: string;
  /**
   * Lets `model` be an endpoint off this machine, to which page text is then sent.
   */
  allow_remote_endpoint?: boolean;
  /**
   * The model's name in requests to an endpoint.
   */
  endpoint_model?: string;
  endpoint_format?: "v3" | "v5";
  runtime?: "auto" | "torch" | "mlx";
  /**
   * With PyTorch on a CPU, run browser steps on an int8 copy of the checkpoint.
   */
  int8?: boolean;
  /**
   * An OpenAI-compatible server on this machine that plans, drafts and summarises. Empty for none.
   */
  writer_url?: string;
  writer_model?: string;
}
/**
 * Answered with a ModelList.
 */
export interface ListModels {
  method: "list_models";
}
/**
 * Answered with a ModelList when the download ends; PullProgress requests come meanwhile.
 */
export interface PullModel {
  method: "pull_model";
  name: string;
}
export interface HostState {
  protocol: number;
  version: string;
  model: "cold" | "ready" | "missing";
  /**
   * What keeps a run from starting, and the fix.
   */
  problem?: string;
  /**
   * On the control socket, the Pong's, so that a client can choose among profiles.
   */
  focused_at?: number;
}
/**
 * Answered with a RoutineInfo.
 */
export interface ImportRoutine {
  method: "import_routine";
  name: string;
  /**
   * The file's bytes, in base64.
   */
  file: string;
}
export interface Lesson {
  id: string;
  site: string;
  goal: string;
  wrong: Likeness;
  right: Likeness;
  /**
   * The right one was consequential, so it was no mere step on the way.
   */
  is_command?: boolean;
  /**
   * In seconds since 1970.
   */
  learned_at?: number;
}
/**
 * An element, described so that it can be found on another day.
 */
export interface Likeness {
  role: string;
  name?: string;
  hint?: string;
  /**
   * Its dialog, section and group.
   */
  place?: string;
  row?: string;
  /**
   * Its place among those that read the same in all of this.
   */
  twin?: number;
}
export interface Lessons {
  /**
   * The latest first.
   */
  lessons?: Lesson[];
  problem?: string;
}
/**
 * Answered with Lessons.
 */
export interface ListLessons {
  method: "list_lessons";
}
/**
 * Answered with MappedSites.
 */
export interface ListMaps {
  method: "list_maps";
}
/**
 * Answered with a RoutineList.
 */
export interface ListRoutines {
  method: "list_routines";
}
/**
 * Answered with OpenTabs: incognito tabs for a run in one, and otherwise the ordinary ones.
 */
export interface ListTabs {
  method: "list_tabs";
  run?: string | null;
}
export interface ListTurn {
  consent?: ActResult1;
  /**
   * Null if the page does not show the list.
   */
  view?: ListView | null;
  /**
   * It shows other rows than before.
   */
  moved?: boolean;
  /**
   * It did not move, though the page asked its site for something.
   */
  fetched?: boolean;
  /**
   * The frame has a new document.
   */
  loaded?: boolean;
  /**
   * What went wrong, as a clause: "the site answered with status 502".
   */
  failure?: string;
  /**
   * The name of the control that was used.
   */
  label?: string;
}
export interface ActResult1 {
  /**
   * Only with `acted` was anything done. `stale`: the target is no longer the one shown; decide again.
   */
  verdict: "acted" | "denied" | "unanswered" | "stale" | "refused" | "corrected" | "amended" | "shown";
  detail?: string;
  /**
   * Its card gave a warning, or it set off a write that got a card.
   */
  consequential?: boolean;
  /**
   * With `corrected`, the node that the user pointed at after pressing "Not this one".
   */
  pointed?: string;
  /**
   * With `amended`, what the user changed on the card. After these fills, the step needs no other.
   */
  amendments?: Action[];
  /**
   * With `shown`, what the user did by hand in the step's place.
   */
  shown?: Gesture[];
  /**
   * One per action attempted, in order. A batch ends early at a failure or a stale target.
   */
  effects?: Effect[];
  /**
   * Time spent waiting for the user, which no budget counts.
   */
  waited_ms?: number;
}
/**
 * The rows that are drawn now. After `more` or `down`, most that were sent before are left out.
 */
export interface ListView {
  sheet: Sheet;
  pager?: Pager;
  /**
   * The search and filters that are in force.
   */
  filter?: string;
  /**
   * Stands for the tab's address in this walk.
   */
  address?: number;
  /**
   * How far the list is scrolled, in pixels.
   */
  scroll?: number;
  /**
   * Why rows or columns that are on this page could not be read.
   */
  gap?: string;
}
/**
 * What the page says and offers around a list. A number that it does not give is 0.
 */
export interface Pager {
  /**
   * Those that can be made now.
   */
  moves?: (
    | "next"
    | "previous"
    | "first"
    | "page"
    | "size"
    | "more"
    | "up"
    | "down"
    | "scroll"
    | "unfold"
    | "fold"
    | "address"
    | "look"
  )[];
  /**
   * The pages that `page` can go to.
   */
  numbers?: number[];
  page?: number;
  pages?: number;
  first?: number;
  last?: number;
  /**
   * As in "11 to 20 of 47": first, last and total.
   */
  total?: number;
  size?: number;
  /**
   * The rows to a page, now and on offer. A menu that is closed shows none.
   */
  sizes?: number[];
  /**
   * The address says that earlier pages exist.
   */
  is_later?: boolean;
  /**
   * More than a control's name shows it to be a pager.
   */
  is_sure?: boolean;
  /**
   * Its pane can be scrolled up.
   */
  is_scrolled?: boolean;
  /**
   * An end of the list is out of view, so a scroll there may load more.
   */
  may_grow?: boolean;
  /**
   * The name of a control that may bring more rows, but is not pressed because it may do anything.
   */
  doubt?: string;
}
export interface MappedSite {
  origin: string;
  /**
   * How many of its pages, tabs and menus are known.
   */
  places: number;
}
export interface MappedSites {
  /**
   * The latest first.
   */
  sites?: MappedSite[];
}
/**
 * Highlights these in the run's tab until the user next clicks there, and scrolls to the first.
 */
export interface MarkAnswer {
  method: "mark_answer";
  run: string;
  quotes: Quote[];
  /**
   * Don't scroll: a walk has just put the user back where they were.
   */
  stay?: boolean;
}
export interface Quote {
  node: string;
  /**
   * The part of the node's text to mark; all of it if this is empty or not found.
   */
  text?: string;
}
export interface ModelInfo {
  name: string;
  description: string;
  downloaded: boolean;
}
export interface ModelList {
  models: ModelInfo[];
  /**
   * The Laya runtime that would be used, or null if none is installed.
   */
  runtime: string | null;
}
/**
 * The steps that follow are for this record of the card, counted from 0. Each can be begun once.
 */
export interface NextRecord {
  method: "next_record";
  run: string;
  position: number;
}
/**
 * Begins a walk, and moves nothing. Answered with ListTurn.
 */
export interface OpenList {
  method: "open_list";
  run: string;
  /**
   * The list as `read_content` gave it; rows may be left out.
   */
  like?: Sheet | null;
  /**
   * Or a node in one of its rows. With neither, the page's main list.
   */
  node?: string;
  /**
   * Another tab, whose content this run has read. It is only looked at, and no walk begins.
   */
  tab_id?: number | null;
}
export interface OpenTab {
  id: number;
  title: string;
  url: string;
  active?: boolean;
  pinned?: boolean;
  window?: number;
  /**
   * In milliseconds since 1970.
   */
  last_used?: number;
  /**
   * An earlier tab with exactly this address. `url` can't tell, since it is redacted.
   */
  same_as?: number | null;
}
export interface OpenTabs {
  /**
   * In the order of the windows and their tab strips.
   */
  tabs?: OpenTab[];
}
/**
 * What the page says and offers around a list. A number that it does not give is 0.
 */
export interface Pager1 {
  /**
   * Those that can be made now.
   */
  moves?: (
    | "next"
    | "previous"
    | "first"
    | "page"
    | "size"
    | "more"
    | "up"
    | "down"
    | "scroll"
    | "unfold"
    | "fold"
    | "address"
    | "look"
  )[];
  /**
   * The pages that `page` can go to.
   */
  numbers?: number[];
  page?: number;
  pages?: number;
  first?: number;
  last?: number;
  /**
   * As in "11 to 20 of 47": first, last and total.
   */
  total?: number;
  size?: number;
  /**
   * The rows to a page, now and on offer. A menu that is closed shows none.
   */
  sizes?: number[];
  /**
   * The address says that earlier pages exist.
   */
  is_later?: boolean;
  /**
   * More than a control's name shows it to be a pager.
   */
  is_sure?: boolean;
  /**
   * Its pane can be scrolled up.
   */
  is_scrolled?: boolean;
  /**
   * An end of the list is out of view, so a scroll there may load more.
   */
  may_grow?: boolean;
  /**
   * The name of a control that may bring more rows, but is not pressed because it may do anything.
   */
  doubt?: string;
}
export interface Parameter {
  name: string;
  /**
   * Null if the user is asked for it, or if it follows another.
   */
  default: string | null;
  follows?: string;
}
/**
 * The canvases and images in view that take clicks.
 */
export interface Pictures {
  count?: number;
  /**
   * The part of the view that is filled by those of which the DOM says nothing.
   */
  share?: number;
  /**
   * A canvas is in view, whether or not it takes clicks.
   */
  canvas?: boolean;
}
export interface Pong {
  protocol: number;
  version: string;
  /**
   * When a window of this profile last had the focus, in milliseconds since 1970.
   */
  focused_at?: number;
}
/**
 * Answered with a Foresight.
 */
export interface Preview {
  method: "preview";
  goal: string;
  /**
   * Names one reading of the tab. The host holds only the latest, so it need be sent once.
   */
  glance: string;
  page?: Page1 | null;
  sheets?: Sheet[] | null;
  incognito?: boolean;
}
/**
 * Reads a file without running anything. Answered with a RowList.
 */
export interface PreviewRows {
  method: "preview_rows";
  name: string;
  csv: string;
  sheet?: string;
}
/**
 * Loads a page that this run has read, afresh and in a background tab. Answered with a FreshPage.
 */
export interface ReadBack {
  method: "read_back";
  run: string;
  table: string;
  /**
   * In place of that page, the one to which this harmless link of it leads.
   */
  link?: number | null;
  words?: string[];
  /**
   * For a change to a list's rows: whether its pages are also turned, where a card has allowed that.
   */
  rows?: "" | "first" | "all";
}
/**
 * Answered with Content. For the run's own tab, its page is the latest table, as after `observe`.
 */
export interface ReadContent {
  method: "read_content";
  run: string;
  words?: string[];
  /**
   * Another open tab, which is only read.
   */
  tab_id?: number | null;
}
/**
 * Answered with Details.
 */
export interface ReadDetails {
  method: "read_details";
}
/**
 * Answered with a History.
 */
export interface ReadHistory {
  method: "read_history";
  /**
   * Only runs older than the one with this id.
   */
  before?: string | null;
  search?: string;
}
/**
 * Answered with Recent.
 */
export interface ReadRecent {
  method: "read_recent";
}
export interface ReadableTab {
  id: number;
  active?: boolean;
  /**
   * Whether the user has granted its site. If not, it has no title and no address.
   */
  readable?: boolean;
  title?: string | null;
  url?: string | null;
}
export interface ReadableTabs {
  tabs?: ReadableTab[];
}
export interface Recent {
  /**
   * The user's latest goals in the history, the newest first.
   */
  goals?: string[];
  /**
   * The list has been emptied at some time.
   */
  cleared?: boolean;
  /**
   * The history is turned off.
   */
  off?: boolean;
}
/**
 * From a client, through the host, to a card. Answered with a RoutineInfo once it is saved.
 */
export interface RecordRoutine {
  method: "record_routine";
  name: string;
  tab_text?: string | null;
}
export interface RenameRoutine {
  method: "rename_routine";
  name: string;
  to: string;
}
/**
 * Tells the popup of the rows that have ended since the last report.
 */
export interface ReportRows {
  method: "report_rows";
  run: string;
  total: number;
  ended: RowResult[];
}
export interface RowResult {
  /**
   * Where the row starts in its file.
   */
  line: number;
  label: string;
  state: "done" | "unverified" | "failed" | "unknown" | "pending";
  reason?: string;
  /**
   * It is the outcome of an earlier run, and the row was not run now.
   */
  earlier?: boolean;
}
export interface Response {
  reply_to: number;
  result?: {
    [k: string]: unknown;
  };
  error?: Failure | null;
}
/**
 * Runs one row of the file that was last run in this tab. Answered with a RoutineResult.
 */
export interface RetryRow {
  method: "retry_row";
  tab_id: number;
  line: number;
  /**
   * Although it may have been saved.
   */
  redo?: boolean;
}
export interface RoutineInfo {
  name: string;
  start?: string;
  parameters?: Parameter[];
  /**
   * In plain words.
   */
  steps?: string[];
  path?: string;
  /**
   * Why its file can't be read, with the line.
   */
  problem?: string;
}
export interface RoutineList {
  routines?: RoutineInfo[];
}
export interface RoutineResult {
  status: "done" | "unverified" | "blocked" | "needs_user" | "denied" | "stopped" | "limit" | "error";
  reason: string;
  /**
   * How the goal was read, in plain words. Empty if the run ended before that.
   */
  reading?: string;
  answer?: string | null;
  steps?: Step[];
  /**
   * What the user should know about how it ran, such as a fallback to another model.
   */
  notices?: string[];
  rows?: RowResult[];
}
export interface RoutineText {
  text: string;
}
export interface RowList {
  rows?: RowResult[];
  notices?: string[];
  /**
   * In place of rows, where several sheets of a workbook could be meant.
   */
  sheets?: string[];
}
/**
 * Answered with a RoutineResult when the run ends.
 */
export interface RunRoutine {
  method: "run_routine";
  name: string;
  /**
   * By the field's label, in any case.
   */
  values?: {
    [k: string]: string;
  };
  tab_id?: number | null;
  tab_text?: string | null;
  /**
   * A CSV file's or a workbook's bytes, in base64. The routine runs once for each row.
   */
  csv?: string | null;
  sheet?: string;
  /**
   * The lines of the rows to run, if not all.
   */
  only?: number[];
  /**
   * The lines of rows to run although they were, or may have been, done before.
   */
  redo?: number[] | "all";
}
/**
 * Answered with a RoutineInfo.
 */
export interface SaveRecording {
  method: "save_recording";
  name: string;
  gestures: Gesture[];
}
/**
 * Saves the last run. Answered with a RoutineInfo.
 */
export interface SaveRoutine {
  method: "save_routine";
  name: string;
}
/**
 * Answered with Screened.
 */
export interface ScreenTexts {
  method: "screen_texts";
  texts?: StoredText[];
  /**
   * The run that they come from. The secrets of its goal are masked too.
   */
  run?: string;
  /**
   * The run will learn no more. Until then, a word that may yet prove secret is masked.
   */
  ended?: boolean;
}
export interface StoredText {
  text: string;
  /**
   * The name of the field, parameter or detail whose value it is.
   */
  field?: string;
}
export interface Screened {
  /**
   * The same texts, each secret replaced by the mask.
   */
  texts?: string[];
}
/**
 * The pictures alone. All around them is blank, and so are the fields and the DOM's text over them.
 */
export interface Shot {
  /**
   * In base64. Empty if there is nothing to read.
   */
  png?: string;
  /**
   * Its pixels for one CSS pixel.
   */
  scale?: number;
  /**
   * Why the tab could not be captured.
   */
  problem?: string;
}
/**
 * Reads the page as `observe` does, with this row of the latest view in it. Answered with ShownRow.
 */
export interface ShowRow {
  method: "show_row";
  run: string;
  node: string;
  words?: string[];
}
export interface ShownRow {
  page: Page1;
  /**
   * The elements of that table that lie in the row.
   */
  indexes?: number[];
}
/**
 * Answered with a History.
 */
export interface SwitchHistory {
  method: "switch_history";
  on: boolean;
}
export interface Tab {
  id: number;
  title: string;
  url: string;
  /**
   * Nothing about a run in such a tab is stored.
   */
  incognito?: boolean;
}
export interface TabsOutcome {
  verdict: "done" | "denied" | "unanswered";
  /**
   * The tab that was chosen, or those that closed.
   */
  tab_ids?: number[];
  act_ms?: number;
}
/**
 * Answered with Writes. Each write is told once.
 */
export interface TakeWrites {
  method: "take_writes";
  run: string;
}
export interface TextsAdded {
  page: Page1;
  /**
   * The pictures ask for proof of a human, so nothing was added.
   */
  human_check?: boolean;
}
/**
 * One move. The first that needs consent puts up a card, which covers the walk. Answered with ListTurn.
 *
 * - `next`, `previous`, `first`, `page`: the pager. `number` is the page.
 * - `size`: `number` rows to a page. From a menu, the most that it offers up to that.
 * - `more`: "Load more". `down`: scrolls past the rows that are drawn. `scroll`: to `number` pixels.
 * - `up`: scrolls to the top, where a chat loads its older rows.
 * - `unfold`: opens a tree's first closed branch. `fold`: closes those that the walk has opened.
 * - `address`: opens again the address that a view gave as `number`.
 * - `look`: only reads.
 */
export interface TurnList {
  method: "turn_list";
  run: string;
  move:
    | "next"
    | "previous"
    | "first"
    | "page"
    | "size"
    | "more"
    | "up"
    | "down"
    | "scroll"
    | "unfold"
    | "fold"
    | "address"
    | "look";
  number?: number;
}
/**
 * From the history page. Answered with the RunResult.
 */
export interface UndoRun {
  method: "undo_run";
  id: string;
  tab_id: number;
}
/**
 * Settles on one of these tabs, with a card if there are several. Answered with TabsOutcome.
 *
 * - `show`: brings it forward, after a card in any case.
 * - `work`: brings it forward and moves the run there.
 * - `read`: changes nothing.
 */
export interface UseTab {
  method: "use_tab";
  run: string;
  purpose: "show" | "work" | "read";
  tab_ids: number[];
}
/**
 * A request other than GET that a step set off, and its answer.
 */
export interface Write {
  /**
   * Its method and redacted path, by which a second try is known.
   */
  address: string;
  /**
   * 0 if no answer came.
   */
  status?: number;
  /**
   * Where the answer sent it first.
   */
  redirect?: string;
  /**
   * It is a form's own submission, whose answer became the page.
   */
  navigates?: boolean;
  /**
   * The answer's body reports a failure, in these words if it has any.
   */
  error?: string | null;
  /**
   * The answer's body is a page that asks for a password.
   */
  sign_in?: boolean;
}
/**
 * Answered with the Details as stored.
 */
export interface WriteDetails {
  method: "write_details";
  /**
   * @maxItems 100
   */
  details?: Detail[];
}
export interface WriterServer {
  url: string;
  models: string[];
}
export interface Writers {
  servers?: WriterServer[];
}
export interface Writes {
  ended?: Write[];
  pending?: number;
}
