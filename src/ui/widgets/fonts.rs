//! The embedded fonts. For the scripts that they lack, each host falls back on its system's.

use std::sync::Arc;

use egui::{
    FontData, FontDefinitions, FontFamily, FontId, FontTweak,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily, VariationCoords},
};

use crate::engine::{CODE_FONT, TEXT_FONT};

pub fn install(context: &egui::Context) {
    let mut fonts = FontDefinitions::empty();
    fonts.font_data.insert("code".into(), Arc::new(FontData::from_static(CODE_FONT)));
    for (name, weight, family) in [("regular", 400.0, FontFamily::Proportional), ("bold", 600.0, bold(0.0).family)] {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(TEXT_FONT).tweak(tweak)));
        fonts.families.insert(family, vec![name.into(), "code".into()]);
    }
    fonts.families.insert(FontFamily::Monospace, vec!["code".into(), "regular".into()]);
    context.set_fonts(fonts);
}

pub fn add_fallback_font(context: &egui::Context, name: &str, font: Vec<u8>) {
    let last = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
    let families = [FontFamily::Proportional, FontFamily::Monospace, bold(0.0).family].map(last);
    context.add_font(FontInsert::new(name, FontData::from_owned(font), families.into()));
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}
