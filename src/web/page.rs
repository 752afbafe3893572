//! The page around the program, and the few things that are asked of the browser everywhere.

use std::time::Duration;

use wasm_bindgen::{convert::FromWasmAbi, prelude::*};

#[wasm_bindgen]
extern "C" {
    /// `Page` in assets/site/types.d.ts, which describes each member.
    #[derive(Clone)]
    pub type Page;

    #[wasm_bindgen(method, getter)]
    pub fn site(page: &Page) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn lessons(page: &Page) -> String;
    #[wasm_bindgen(method, getter, js_name = isEmbedded)]
    pub fn is_embedded(page: &Page) -> bool;
    #[wasm_bindgen(method, js_name = startWorker)]
    pub fn start_worker(page: &Page, exhausting: Vec<u32>) -> web_sys::Worker;
    #[wasm_bindgen(method, js_name = newCanvas)]
    pub fn new_canvas(page: &Page) -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(method)]
    pub fn address(page: &Page) -> String;
    #[wasm_bindgen(method, js_name = setAddress)]
    pub fn set_address(page: &Page, address: &str, is_new_place: bool);
    #[wasm_bindgen(method)]
    pub fn say(page: &Page, title: &str, remarks: &str);
    #[wasm_bindgen(method)]
    pub fn copy(page: &Page, text: &str);
    #[wasm_bindgen(method, js_name = readArticle)]
    pub fn read_article(page: &Page);
    #[wasm_bindgen(method)]
    pub fn reveal(page: &Page);
    #[wasm_bindgen(method)]
    pub fn fail(page: &Page, reason: &str);
}

pub fn window() -> web_sys::Window {
    js_sys::global().unchecked_into()
}

/// Listens for as long as the target lives.
pub fn listen<E: FromWasmAbi + 'static>(target: &web_sys::EventTarget, event: &str, listener: impl FnMut(E) + 'static) {
    _ = target.add_event_listener_with_callback(event, Closure::new(listener).into_js_value().unchecked_ref());
}

pub async fn sleep(time: Duration) {
    let mut wait =
        |done, _| _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&done, time.as_millis() as i32);
    _ = wasm_bindgen_futures::JsFuture::from(js_sys::Promise::new(&mut wait)).await;
}

pub fn after(time: Duration, job: impl FnOnce() + 'static) {
    wasm_bindgen_futures::spawn_local(async move {
        sleep(time).await;
        job();
    });
}

/// An element that is in no document.
pub fn element<T: JsCast>(tag: &str) -> Option<T> {
    window().document()?.create_element(tag).ok()?.dyn_into().ok()
}
