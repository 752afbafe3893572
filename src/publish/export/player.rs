//! The files that make a site run: the player, its lessons, and what lets a browser keep them for use offline.
//! assets/site/page.js loads them.

use base64::{Engine as _, engine::general_purpose::STANDARD};
use serde_json::json;

use super::OutputFile;
use crate::{
    project::Blob,
    publish::site::{self, SiteLesson, SiteManifest},
};

/// The module, gzipped, and the script that binds it. `scripts/player` builds both.
#[cfg(has_player)]
const PLAYER: Option<(&[u8], &str)> =
    Some((include_bytes!("../../../assets/player/player.wasm.gz"), include_str!("../../../assets/player/bindings.js")));
#[cfg(not(has_player))]
const PLAYER: Option<(&[u8], &str)> = None;

/// Without the player, a site is its article alone.
pub const HAS_PLAYER: bool = PLAYER.is_some();

const PAGE_SCRIPT: &str = include_str!("../../../assets/site/page.js");
const SERVICES_SCRIPT: &str = include_str!("../../../assets/site/services.js");
const OFFLINE_SCRIPT: &str = include_str!("../../../assets/site/offline/offline.js");
macro_rules! fonts {
    ($($script:literal),*) => { [$(($script, include_bytes!(concat!("../../../assets/fonts/NotoSans", $script, ".ttf")))),*] };
}

const FONTS: [(&str, &[u8]); 6] = fonts!("Arabic", "Devanagari", "Bengali", "Tamil", "Telugu", "Thai");
const APP_ICON: &[u8] = include_bytes!("../../../assets/site/app-icon.png");

/// The files that a page loads with the site's version after their names. None without the player.
pub fn assets(sources: &[SiteLesson], illustrations: &[(u64, &Blob)]) -> Vec<OutputFile> {
    let Some((module, bindings)) = PLAYER else { return Vec::new() };
    // Wrapped in a function whose source text is passed to workers, which cannot load scripts from `file://`.
    let bindings = format!("function playerBindings() {{\n{bindings}\nreturn wasm_bindgen;\n}}\n");
    let lessons = format!("const lessonFiles = {};\n", json!(json!(sources).to_string()));
    let encoded =
        |(key, blob): &(u64, &Blob)| (format!("{key:016x}"), json!(STANDARD.encode(blob.bytes().unwrap_or_default())));
    let scripts = site::shaped_scripts(sources);
    let font = FONTS
        .iter()
        .filter(|(script, _)| scripts.contains(script))
        .map(|(script, font)| (script.to_string(), json!(STANDARD.encode(font))));
    let figures = format!(
        "const figureFiles = {};\n",
        serde_json::Value::from_iter(illustrations.iter().map(encoded).chain(font))
    );
    let files = [
        ("figures.js", figures.into()),
        ("page.js", PAGE_SCRIPT.into()),
        ("services.js", SERVICES_SCRIPT.into()),
        ("player.js", bindings.into()),
        ("lessons.js", lessons.into()),
        ("player.bin", module.into()),
    ];
    files.map(|(name, bytes)| OutputFile { path: format!("assets/{name}"), bytes }).into()
}

/// The player's other files: its inline copy for `file://`, the manifest, the icon and the service worker. `pages` are
/// further files to cache for offline use.
pub fn extras(site: &SiteManifest, title: &str, assets: &[OutputFile], pages: &[String]) -> Vec<OutputFile> {
    let Some((module, _)) = PLAYER else { return Vec::new() };
    let inline = format!("const playerBytes = \"{}\";\n", STANDARD.encode(module));
    let manifest = json!({
        "name": title,
        "start_url": "index.html",
        "display": "standalone",
        "background_color": "#16181d",
        "icons": [{ "src": "assets/app-icon.png", "sizes": "512x512", "type": "image/png" }],
    });
    let kept = Vec::from_iter(
        assets.iter().map(|file| format!("{}?{}", file.path, site.version)).chain(pages.iter().cloned()),
    );
    let offline =
        format!("const version = {};\nconst files = {};\n\n{OFFLINE_SCRIPT}", json!(site.version), json!(kept));
    vec![
        OutputFile::new("assets/player-inline.js", inline),
        OutputFile::new("assets/app-icon.png", APP_ICON),
        OutputFile::new("site.webmanifest", format!("{manifest:#}\n")),
        OutputFile::new("offline.js", offline),
    ]
}
