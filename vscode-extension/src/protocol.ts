// The messages of docs/protocol.md.

import type { WorkspaceEdit } from "vscode-languageclient/node";

export interface Listing {
  title: string;
  items: { uri: string; path: string; line: number; detail: string }[];
}

export interface FileFacts {
  path: string;
  subsystem: string;
  layer: string | null;
  level: number | null;
  levels: number;
  dependents: number;
  summary: string;
}

export interface FolderOutline {
  name: string;
  uri: string;
  layers: { name: string; subsystems: { name: string; files: string[] }[] }[];
}

export interface MapReply {
  uri: string;
  map: unknown;
  html?: string;
}

export interface PlanSubject {
  uri: string | undefined;
  onlyNew: boolean;
}

export interface StepsReply {
  preview: string;
  doubts: string;
  edit: WorkspaceEdit;
}

export interface Requests {
  "archline/file": [{ uri: string }, FileFacts];
  "archline/outline": [object, FolderOutline[]];
  "archline/map": [{ uri?: string; page?: boolean; asText?: boolean }, MapReply];
  "archline/plan": [PlanSubject, { key: string; plan: unknown }];
  "archline/steps": [PlanSubject & { key: string; steps: unknown }, StepsReply];
}

export const LIST_COMMANDS = {
  "archline.listCluster": "archline.showCluster",
  "archline.listLayer": "archline.showLayer",
  "archline.listDependents": "archline.showDependents",
  "archline.listRelated": "archline.showRelated",
};

export const REASON_PLACEHOLDER = "reason goes here";
