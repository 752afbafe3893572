// What `export` puts above the service worker.

declare const version: string;
/** The addresses that are kept from the start. */
declare const files: string[];
