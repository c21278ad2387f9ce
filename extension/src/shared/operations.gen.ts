// Generated from host/tabhand/protocol/operations.py by 'npm run types'.

export const OPERATIONS = {
  click: {"target": "element", "needs": "nothing", "risk": "depends", "warning": "", "card": "click {target}", "batch_card": "click"},
  double_click: {"target": "element", "needs": "nothing", "risk": "changes", "warning": "", "card": "double-click {target}", "batch_card": "double-click"},
  right_click: {"target": "element", "needs": "nothing", "risk": "changes", "warning": "", "card": "right-click {target}", "batch_card": "right-click"},
  hover: {"target": "element", "needs": "nothing", "risk": "looks", "warning": "", "card": "point at {target}", "batch_card": ""},
  type: {"target": "element", "needs": "value", "risk": "fills", "warning": "", "card": "type {value} into {target}", "batch_card": "type into"},
  select: {"target": "element", "needs": "value", "risk": "fills", "warning": "", "card": "choose {value} in {target}", "batch_card": "choose in"},
  press: {"target": "either", "needs": "value", "risk": "depends", "warning": "", "card": "press {value}[ on {target}]", "batch_card": "press a key on"},
  scroll: {"target": "either", "needs": "value", "risk": "looks", "warning": "", "card": "scroll {word}[ in {target}]", "batch_card": ""},
  drag: {"target": "element", "needs": "destination", "risk": "changes", "warning": "", "card": "drag {target} onto {destination}", "batch_card": ""},
  upload: {"target": "element", "needs": "nothing", "risk": "changes", "warning": "This gives a file to the site.", "card": "open the file picker of {target}, for you to choose a file", "batch_card": ""},
  wait: {"target": "page", "needs": "nothing", "risk": "looks", "warning": "", "card": "wait for the page", "batch_card": ""},
  back: {"target": "page", "needs": "nothing", "risk": "looks", "warning": "", "card": "go back a page", "batch_card": ""},
  reload: {"target": "page", "needs": "nothing", "risk": "changes", "warning": "Reloading may send a form again.", "card": "reload the page", "batch_card": ""},
  open_url: {"target": "page", "needs": "value", "risk": "looks", "warning": "", "card": "go to {value}", "batch_card": ""},
} as const;
