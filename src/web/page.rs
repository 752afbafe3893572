//! The page around the program, and the few things that are asked of the browser everywhere.

use std::time::Duration;

use wasm_bindgen::{convert::FromWasmAbi, prelude::*};

#[wasm_bindgen]
extern "C" {
    /// `Page` in assets/site/types.d.ts, which describes each member.
    #[derive(Clone)]
    pub type WebPage;

    #[wasm_bindgen(method, getter)]
    pub fn site(page: &WebPage) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn lessons(page: &WebPage) -> String;
    #[wasm_bindgen(method, getter, js_name = isEmbedded)]
    pub fn is_embedded(page: &WebPage) -> bool;
    #[wasm_bindgen(method, js_name = startWorker)]
    pub fn start_worker(page: &WebPage, exhausting: Vec<u32>) -> web_sys::Worker;
    #[wasm_bindgen(method, js_name = newCanvas)]
    pub fn new_canvas(page: &WebPage) -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(method, js_name = showPreview)]
    pub fn show_preview(
        page: &WebPage,
        picture: &web_sys::ImageBitmap,
        x: f32,
        y: f32,
        width: f32,
        height: f32,
    ) -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(method, js_name = hidePreview)]
    pub fn hide_preview(page: &WebPage);
    #[wasm_bindgen(method)]
    pub fn address(page: &WebPage) -> String;
    #[wasm_bindgen(method, js_name = setAddress)]
    pub fn set_address(page: &WebPage, address: &str, is_new_place: bool);
    #[wasm_bindgen(method)]
    pub fn say(page: &WebPage, title: &str, remarks: &str);
    #[wasm_bindgen(method)]
    pub fn copy(page: &WebPage, text: &str);
    #[wasm_bindgen(method, js_name = readArticle)]
    pub fn read_article(page: &WebPage);
    #[wasm_bindgen(method)]
    pub fn reveal(page: &WebPage);
    #[wasm_bindgen(method)]
    pub fn fail(page: &WebPage, reason: &str);
    #[wasm_bindgen(method, getter, js_name = sketchFiles)]
    pub fn sketch_files(page: &WebPage) -> js_sys::Map;
    #[wasm_bindgen(method, catch, js_name = storeFile)]
    pub async fn store_file(
        page: &WebPage,
        path: &str,
        bytes: Option<Vec<u8>>,
        expected: Option<Vec<u8>>,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = loadFigure)]
    pub async fn load_figure(page: &WebPage, key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn rasterize(
        page: &WebPage,
        bytes: Vec<u8>,
        is_svg: bool,
        scale: f32,
        most_width: f32,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = canEncode)]
    pub async fn can_encode(page: &WebPage, width: u32, height: u32, fps: u32, bitrate: u32) -> JsValue;
    #[wasm_bindgen(method, js_name = startEncoder)]
    pub fn start_encoder(page: &WebPage, width: u32, height: u32, fps: u32, bitrate: u32, wake: JsValue)
    -> PageEncoder;

    pub type PageRaster;

    #[wasm_bindgen(method, getter)]
    pub fn natural(raster: &PageRaster) -> Vec<f32>;
    #[wasm_bindgen(method, getter)]
    pub fn size(raster: &PageRaster) -> Vec<u32>;
    #[wasm_bindgen(method, getter)]
    pub fn rgba(raster: &PageRaster) -> Vec<u8>;

    pub type PageEncoder;

    #[wasm_bindgen(method)]
    pub fn queued(encoder: &PageEncoder) -> u32;
    #[wasm_bindgen(method, js_name = hasFailed)]
    pub fn has_failed(encoder: &PageEncoder) -> bool;
    #[wasm_bindgen(method)]
    pub fn add(encoder: &PageEncoder, planes: &[u8], is_keyframe: bool);
    #[wasm_bindgen(method, catch)]
    pub async fn finish(encoder: &PageEncoder) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn close(encoder: &PageEncoder);

    pub type PagePacket;

    #[wasm_bindgen(method, getter)]
    pub fn bytes(packet: &PagePacket) -> Vec<u8>;
    #[wasm_bindgen(method, getter, js_name = isKeyframe)]
    pub fn is_keyframe(packet: &PagePacket) -> bool;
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
