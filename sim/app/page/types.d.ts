// What the server sends, and what the page keeps.

export type Path = (string | number)[];
// deno-lint-ignore no-explicit-any
export type Table = Record<string, any>;
export type Spot = { x: number; y: number };
export type Choice = { name: string; title: string; about?: string };

/** A key of the schema, from forms.py. */
export interface Field {
  key?: string;
  label?: string;
  kind: "group" | "list" | "named" | "pair" | "choice" | "flag" | "whole" | "number" | "formula" | "text";
  help?: string;
  unit?: string;
  names?: string;
  suits?: "ship" | "aircraft";
  default?: boolean | number | string;
  least?: number;
  most?: number;
  is_common?: boolean;
  is_required?: boolean;
  is_uncertain?: boolean;
  choices?: Choice[];
  ends?: string[];
  form?: string;
  item?: Field;
  noun?: string;
}

export type Mistake = { path: Path; where: string; problem: string };

/** What a form shows, and where its edits go. */
export interface Source {
  table: Table;
  own: Table;
  mistakes: Mistake[];
  set(path: Path, value: unknown): void;
}

export interface Piece extends Spot {
  name: string;
  kind: string;
  side: number;
  path: Path;
  guide: Path;
  offset: [number, number];
  heading: number;
  reach_yd: number;
}

export interface Shape {
  kind: "route" | "zone" | "land" | "squall";
  owner: Path;
  path: Path;
  points: [number, number][];
  name?: string;
  radius_yd?: number;
  is_later?: boolean;
}

/** From view.py. */
export interface View {
  battle: string;
  is_own: boolean;
  variant: string;
  variants: Record<string, string>;
  version: string;
  stamp: string;
  text: string;
  own: Table;
  table: Table;
  sides: string[];
  chart: { ground: Table; distance: Table; sight_yd: number; longitude: number | null; pieces: Piece[]; shapes: Shape[] } | null;
  records: Record<string, string>;
  is_sound: boolean;
  mistakes: Mistake[];
  warnings: string[];
  can_undo: boolean;
  can_redo: boolean;
}

export type Compiling = { done: number; total: number } | null;

/** From odds.py. */
export interface Odds {
  stamp: string;
  runs: number;
  fought: number;
  wanted: number;
  is_final: boolean;
  compiling: Compiling;
  command: string;
  outcomes?: { name: string; title: string; p: number; value: string; interval: string }[];
  losses?: string;
  digest?: string;
  error?: string;
}

/** From studies.py. */
export interface Study {
  name: string;
  battle: string;
  title: string;
  question: string;
  summary: string;
  asked_at: number;
  state: "waiting" | "fighting" | "drawing" | "stopping" | "stopped" | "failed" | "done";
  has_battle: boolean;
  has_plan: boolean;
  done?: number;
  total?: number;
  left_s?: number;
  compiling?: Compiling;
  answer?: string;
  warnings?: string[];
  command?: string;
  error?: string;
}

/** From questions.toml. */
export interface Input {
  key: string;
  kind: string;
  label: string;
  help?: string;
  default?: number | string;
  rare?: boolean;
  required?: boolean;
  may_be_blank?: boolean;
  needs?: string;
}

export interface Question {
  title: string;
  about: string;
  inputs: Input[];
  compares?: boolean;
  needs_history?: boolean;
}

export interface Library {
  forms: Record<string, Field[]>;
  questions: Record<string, Question>;
  battles: (Choice & { year: number | null; has_history: boolean; rules: string; variants: string[] })[];
  rulesets: Choice[];
  classes: Choice[];
  guns: Choice[];
}

export type Edit = { token: string; variant: string; actions?: Table[]; text?: string; step?: string };

export interface State {
  library: Library;
  /** What the address says: `battle`, `variant`, `tab`, `panel`, `chosen`, `question`, `study` and `run`. */
  route: Record<string, string>;
  files?: { folder: string; battles: Choice[] };
  view?: View;
  odds?: Odds;
  measures: Choice[];
  studies: Study[];
  /** Edits that the server has not yet answered. */
  pending: Edit[];
  /** Whatever has been typed or unfolded and is in no file. It outlasts a reload. */
  drafts: Table;
  notice?: { words: string; isFault?: boolean };
  /** The bundled battle that each of the user's files began as, since the page was loaded. */
  copiedFrom: Record<string, string>;
  isCutOff: boolean;
  /** It goes up when an edit is refused, so that forms drop what was typed. */
  refusals: number;
}
