//! The system's fonts, for the scripts that the embedded ones lack.

use std::sync::{Arc, Once};

use egui::{FontProvider, epaint::text::FallbackRequest};
use egui_system_font_provider::SystemFontProvider;

pub fn fall_back_on_system(context: &egui::Context) {
    // Listing the system's fonts costs time and memory, so it starts, on another thread, at the first missing glyph.
    let (begun, waiting) = (Once::new(), context.clone());
    context.add_font_provider(Arc::new(move |missed: &FallbackRequest| {
        begun.call_once(|| {
            let (context, cluster, family) = (waiting.clone(), missed.cluster.to_owned(), missed.family.clone());
            _ = std::thread::Builder::new().spawn(move || {
                let system = SystemFontProvider::new();
                system.font_for(&FallbackRequest { cluster: &cluster, family: &family });
                context.set_font_providers(vec![Arc::new(system)]);
            });
        });
        None
    }));
}
