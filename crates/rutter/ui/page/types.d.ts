// The parts of the tools' results that the page reads. `/openapi.json` has them whole.

import type * as D3 from "d3";

declare global {
  const d3: typeof D3;
}

export type Child = Node | string | false | null | undefined | Child[];

/** A view reads its parameters from the address, and stops its work when `signal` says that it was left. */
export type View = (params: URLSearchParams, signal: AbortSignal) => Promise<HTMLElement>;

export interface Paged {
  total: number;
  cursor?: string;
}

export interface Place {
  file: string;
  line?: number;
  name?: string;
  qualifiedName?: string;
  kind?: string;
}

export interface Match extends Place {
  signature?: string;
  doc?: string;
  text?: string;
  textLine?: number;
}

export interface Definition {
  name: string;
  kind: string;
  startLine: number;
  endLine: number;
  depth: number;
  owner?: string;
}

export interface Link extends Required<Place> {
  relation: string;
  site?: { file: string; line: number; text?: string };
  count: number;
  isTest: boolean;
}

export interface NoteBeside {
  content: string;
  date: string;
  name?: string;
  file: string;
  state: string;
}

export interface Trace extends Paged {
  symbols: (Required<Place> & { summary: string })[];
  results: Link[];
  possible: Link[];
  possibleTotal: number;
  mentions?: { file: string; line: number; text: string }[];
  mentionsTotal?: number;
  commits?: { id: string; date: string; author: string; subject: string }[];
  memories: NoteBeside[];
}

export interface Cluster {
  id: string;
  parent?: string;
  label: string;
  folders: string[];
  files: string[];
}

export interface Dependency {
  from: string;
  to: string;
  count: number;
}

export interface Hunk {
  file: string;
  newStart: number;
  within?: string;
  lines: string[];
}

export interface Changes extends Paged {
  summary: string;
  files: { file: string; status: string; added?: number; removed?: number }[];
  symbols: (Place & { change: string; was?: string; risk: string; reason: string })[];
  broken: (Place & { symbol: string; reason: string; text: string })[];
  toCheck: Changes["broken"];
  tests: Place[];
  commands: { command: string; cwd: string }[];
  companions: { file: string; with: string; together: number; of: number }[];
  hunks: Hunk[];
  memories: NoteBeside[];
}

export interface Note {
  id: string;
  content: string;
  memoryType: string;
  scope: string;
  createdAt: string;
  state: string;
  imported: boolean;
  needsBudget?: number;
  anchors: (Place & { state: string; was?: string })[];
}

export interface Finding {
  id: string;
  rule?: string;
  severity: string;
  category: string;
  message: string;
  file: string;
  fileLine?: number;
  evidence: string;
  dismissed?: string;
}

export interface Step {
  step: number;
  title: string;
  status: string;
  stale: boolean;
  changedFiles: string[];
  findings: Finding[];
  dismissed: Finding[];
}

export interface Review {
  reviewId: string;
  status: string;
  profile: string;
  totalSteps: number;
  validatedSteps: number;
  blockers: number;
  unreadFiles: string[];
  steps?: Step[];
}

export interface Status extends Paged {
  root: string;
  files: number;
  symbols: number;
  skippedFiles: number;
  partlyParsedFiles: number;
  resolvedCalls: number;
  possibleCalls: number;
  externalCalls: number;
  storedBytes?: number;
  freshness: string;
  languages: { name: string; files: number }[];
  vectors?: { embedded: number; total: number };
  blindspots: { file: string; parsed: boolean; cause: string; lines: { start: number }[] }[];
  skipped: { file: string; cause: string }[];
  skippedTotal: number;
  coverage: { path: string; state: string }[];
  checks: { topic: string; ok: boolean; detail: string }[];
}

export interface Route extends Place {
  method: string;
  path: string;
  guards: string[];
  handler?: Place;
}

export interface Results {
  code_architecture: { clusters: Cluster[]; dependencies: Dependency[]; routes: Route[] };
  code_changes: Changes;
  code_outline: { doc?: string; symbols?: Definition[]; entries?: { path: string }[] };
  code_search: Paged & { summary: string; results: Match[] };
  code_trace: Trace;
  graph_query: { rows: [string, string, number][] };
  index_status: Status;
  memory_retrieve: Paged & { memories: Note[] };
  review_status: { reviews: Review[] };
}

/** A circle of the map. */
export interface Region {
  /** A cluster's id, a file's path, or for a symbol its path and line. */
  id: string;
  kind: "project" | "cluster" | "file" | "symbol";
  label: string;
  detail: string;
  href: string;
  weight: number;
  hue: number;
  parent?: Region;
  children: Region[];
  x: number;
  y: number;
  r: number;
}

export interface Arrow {
  from: Region;
  to: Region;
  count: number;
}
