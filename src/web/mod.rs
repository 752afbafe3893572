//! The browser's host for the window: eframe on a canvas, web workers, local storage and the address bar.
//! assets/site/page.js loads it, and calls `start` in the page and `EngineWorker` in each worker.

mod address;
mod engine_worker;
mod files;
mod host;
mod media;
mod mesh_painter;
mod page;
mod picture_first;
mod running_app;
mod sketches;
mod storage;
mod window;
mod workers;
