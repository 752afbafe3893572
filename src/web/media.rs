//! What the browser draws and encodes for the program: figures, formulas and video.

use std::{path::PathBuf, rc::Rc};

use wasm_bindgen::prelude::*;

use super::{
    host::Browser,
    page::{PageEncoder, PagePacket, PageRaster, WebPage},
};
use crate::{
    diagnostic::Diagnostic,
    project::Blob,
    publish::{
        prose::{Raster, baseline, is_svg},
        site,
        video::{Frame, Packet, Video},
    },
    ui::{self, Encoder, RasterRequest},
};

/// How many frames may wait for the encoder.
const QUEUED: u32 = 3;

pub fn load_fonts(browser: Rc<Browser>, context: egui::Context) {
    wasm_bindgen_futures::spawn_local(async move {
        for script in site::shaped_scripts(&browser.home.lessons) {
            site_file(&browser.page, script)
                .await
                .into_iter()
                .for_each(|font| ui::add_fallback_font(&context, script, font));
            browser.wake();
        }
    });
}

async fn site_file(page: &WebPage, key: &str) -> Option<Vec<u8>> {
    Some(js_sys::Uint8Array::new(&page.load_figure(key).await.ok()?).to_vec())
}

/// `own` is the file if the lesson holds it, and `key` its name among the site's figures if the site does.
pub async fn rasterize(
    page: &WebPage,
    request: &RasterRequest,
    own: Option<Blob>,
    key: Option<String>,
) -> Result<Raster, Diagnostic> {
    let name = request.key.illustration.asset_name();
    let bytes = match (own, key) {
        (Some(file), _) => file.bytes().map(<[u8]>::to_vec),
        (None, Some(key)) => site_file(page, &key).await,
        (None, None) => None,
    };
    let bytes = bytes.ok_or_else(|| Diagnostic::error(format!("drop `{name}` on the window to see it")))?;
    let baseline = baseline(&name, &bytes);
    let drawn = page.rasterize(bytes, is_svg(&name), request.scale, request.most_width).await;
    let drawn: PageRaster = drawn
        .map_err(|_| Diagnostic::error(format!("`{name}` is no picture that this browser can show")))?
        .unchecked_into();
    let (natural, size) = (drawn.natural().try_into().unwrap_or([1.0; 2]), drawn.size().try_into().unwrap_or([0; 2]));
    Ok(Raster { natural, size, rgba: drawn.rgba(), baseline })
}

pub async fn check_encoder(page: &WebPage, video: Video) -> Result<(), Diagnostic> {
    match page.can_encode(video.size[0], video.size[1], video.fps, video.bitrate()).await.is_truthy() {
        true => Ok(()),
        false => Err(Diagnostic::error("this browser cannot encode such a video here").hint(
            "choose a smaller size; or open the site by HTTPS in Chrome, Edge or Safari; or use the desktop program",
        )),
    }
}

pub struct VideoDownload {
    encoder: PageEncoder,
    video: Video,
    name: PathBuf,
    added: u32,
    browser: Rc<Browser>,
}

impl VideoDownload {
    pub fn start(browser: Rc<Browser>, video: Video, name: PathBuf) -> Self {
        let waker = browser.clone();
        let wake = Closure::<dyn Fn()>::new(move || waker.wake()).into_js_value();
        let encoder = browser.page.start_encoder(video.size[0], video.size[1], video.fps, video.bitrate(), wake);
        Self { encoder, video, name, added: 0, browser }
    }

    async fn file(&self) -> Result<Vec<u8>, Diagnostic> {
        let failed = |reason: JsValue| {
            Diagnostic::error(format!("the browser's video encoder failed: {}", reason.as_string().unwrap_or_default()))
        };
        let packets = js_sys::Array::from(&self.encoder.finish().await.map_err(failed)?);
        let packets = packets.iter().map(PagePacket::unchecked_from_js);
        let packets =
            Vec::from_iter(packets.map(|packet| Packet { bytes: packet.bytes(), is_keyframe: packet.is_keyframe() }));
        match packets.len() == self.video.frames() as usize {
            true => self.video.mp4(&packets),
            false => Err(failed("it left frames out".into())),
        }
    }
}

impl Encoder for VideoDownload {
    fn wants_frame(&self) -> bool {
        self.encoder.queued() < QUEUED
    }

    fn has_failed(&self) -> bool {
        self.encoder.has_failed()
    }

    fn add(&mut self, frame: Frame) {
        self.encoder.add(&frame.0, self.added.is_multiple_of(self.video.keyframe_period()));
        self.added += 1;
    }

    fn finish(self: Box<Self>) {
        wasm_bindgen_futures::spawn_local(async move {
            match self.file().await {
                Ok(bytes) => self.browser.download(&self.name.to_string_lossy(), "mp4", &bytes),
                Err(problem) => self.browser.send_event(Err(problem.into())),
            }
        });
    }
}

impl Drop for VideoDownload {
    fn drop(&mut self) {
        self.encoder.close();
    }
}
