// The build names these files by their content, so that a cache never mixes two versions.
declare const WORKER_FILE: string;
declare const ENGINE_FILE: string;
declare const UNPACKER_FILE: string;

/** The examples, and the pages of the manual. */
declare const CATALOGUE: import("./library").Catalogue;

declare module "*.css";
