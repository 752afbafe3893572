//! Formulas as SVG, by RaTeX, and any figure as pixels, by resvg. A site brings its formulas typeset, and a browser
//! draws figures itself, so the player needs neither.

use std::sync::{Arc, LazyLock};

use ratex_layout::LayoutOptions;
use ratex_types::math_style::MathStyle;
use resvg::{
    tiny_skia,
    usvg::{self, FontdbResolver},
};

use super::prose::{FORMULA_EM, Raster};
use crate::{
    diagnostic::Diagnostic,
    engine::{self, CODE_FONT, TEXT_FONT},
    lesson::{Lesson, prose::Illustration},
    project::Blob,
};

/// Longer than any formula that fits a page.
const MAX_TEX_BYTES: usize = 4096;
const MAX_RASTER_SIDE: f32 = 4096.0;

/// An SVG in black whose units are `FORMULA_EM` to the em. Its `viewBox` puts the baseline at 0.
pub fn formula(tex: &str, is_display: bool) -> Result<String, Diagnostic> {
    let refuse = |reason: &dyn std::fmt::Display| {
        Diagnostic::error(format!("this formula cannot be read: {reason}"))
            .hint("write TeX as KaTeX takes it, or `\\$` for a dollar sign")
    };
    if tex.len() > MAX_TEX_BYTES {
        return Err(refuse(&format!("it is longer than {MAX_TEX_BYTES} bytes")));
    }
    let nodes = ratex_parser::parser::parse(tex).map_err(|error| refuse(&error.message))?;
    let options = LayoutOptions::default().with_style(if is_display { MathStyle::Display } else { MathStyle::Text });
    let list = ratex_layout::to_display_list(&ratex_layout::layout(&nodes, &options));
    let (em, padding) = (f64::from(FORMULA_EM), 2.0);
    let options = ratex_svg::SvgOptions { font_size: em, padding, embed_glyphs: true, ..Default::default() };
    let svg = ratex_svg::render_to_svg_with_color_syntax(&list, &options, ratex_svg::SvgColorSyntax::Rgb);
    let body = svg.split_once('>').map_or("", |(_, rest)| rest.trim_end().trim_end_matches("</svg>"));
    let [width, height] = [list.width, list.height + list.depth].map(|side| (side * em + 2.0 * padding).ceil());
    let top = (list.height * em + padding).round();
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 -{top} {width} {height}\" width=\"{width}\" height=\"{height}\">\
         <g transform=\"translate(0 -{top})\">{}</g></svg>",
        shortened(body)
    ))
}

/// Cuts the SVG's numbers to one decimal, which is 1/400 of an em.
fn shortened(svg: &str) -> String {
    let mut decimals = None;
    let is_kept = |c: &char| {
        decimals = match c {
            '.' => Some(0),
            '0'..='9' => decimals.map(|count| count + 1),
            _ => None,
        };
        decimals.is_none_or(|count| count <= 1)
    };
    // Leave an SVG with embedded images alone, so that their data is not taken for numbers.
    if svg.contains("base64") { svg.into() } else { svg.chars().filter(is_kept).collect() }
}

/// The file that an illustration is drawn from.
pub fn source(lesson: &Lesson, illustration: &Illustration) -> Result<Blob, Diagnostic> {
    match illustration {
        Illustration::Formula { tex, is_display } => Ok(Blob::new(formula(tex, *is_display)?.as_bytes())),
        Illustration::Figure(path) => {
            lesson.assets.files.get(path).cloned().unwrap_or_else(|| lesson.assets.read_figure(path))
        }
    }
}

fn fonts(with_system: bool) -> usvg::fontdb::Database {
    let mut fonts = usvg::fontdb::Database::new();
    [TEXT_FONT, CODE_FONT]
        .into_iter()
        .for_each(|font| _ = fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(font))));
    let [text, code] =
        [0, 1].map(|nth| fonts.faces().nth(nth).map(|face| face.families[0].0.clone()).unwrap_or_default());
    fonts.set_sans_serif_family(&text);
    fonts.set_serif_family(&text);
    fonts.set_monospace_family(code);
    if with_system {
        fonts.load_system_fonts();
    }
    fonts
}

fn tree(name: &str, bytes: &[u8]) -> Result<usvg::Tree, Diagnostic> {
    static OWN: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(|| fonts(false)));
    static ALL: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(|| fonts(true)));
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // Listing the system's fonts is slow, and only other scripts need them.
    let font = if text.chars().all(|c| c < '\u{500}' || ('\u{2000}'..'\u{2300}').contains(&c)) { &*OWN } else { &*ALL };
    // Resolve no linked images, so that a lesson cannot show a private file.
    let image_href = usvg::ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..Default::default() };
    let options = usvg::Options { font_family: "sans-serif".into(), ..Default::default() };
    usvg::Tree::from_str(&text, &options, &usvg::Resolvers { image_href, font }).map_err(|error| {
        Diagnostic::error(format!("the figure `{name}` is no SVG that can be read: {error}"))
            .hint("save it again, as plain SVG")
    })
}

/// At `scale` times its own size if it is an SVG, but no wider than `most_width` pixels.
pub fn rasterize(name: &str, bytes: &[u8], scale: f32, most_width: f32) -> Result<Raster, Diagnostic> {
    let fitted = |[width, height]: [f32; 2], scale: f32| {
        let scale = scale.min(most_width / width).min(MAX_RASTER_SIDE / width.max(height));
        [width, height].map(|side| (side * scale).round().max(1.0) as u32)
    };
    if !super::prose::is_svg(name) {
        let image = engine::decode_image(name, bytes)?;
        let natural = [image.width(), image.height()].map(|side| side as f32);
        let size @ [width, height] = fitted(natural, 1.0);
        let rgba = image::imageops::thumbnail(&image, width, height).into_raw();
        return Ok(Raster { natural, size, rgba, baseline: None });
    }
    let tree = tree(name, bytes)?;
    let natural = [tree.size().width(), tree.size().height()];
    let size @ [width, height] = fitted(natural, scale);
    let mut pixmap =
        tiny_skia::Pixmap::new(width, height).ok_or_else(|| Diagnostic::error(format!("`{name}` has no size")))?;
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(width as f32 / natural[0], height as f32 / natural[1]),
        &mut pixmap.as_mut(),
    );
    Ok(Raster { natural, size, rgba: pixmap.take_demultiplied(), baseline: super::prose::baseline(name, bytes) })
}

/// The figures that are missing or damaged and the formulas that cannot be read, each at its place in the lesson's file.
pub fn problems(lesson: &Lesson) -> Vec<Diagnostic> {
    let (file, mut seen, mut found) = (lesson.source.text(), std::collections::HashSet::new(), Vec::new());
    for step in lesson.steps.iter().filter(|_| !lesson.is_shadertoy) {
        for illustration in lesson.illustrations(step).into_iter().filter(|own| seen.insert(own.clone())) {
            let name = illustration.asset_name();
            let drawn = source(lesson, &illustration)
                .and_then(|blob| rasterize(&name, blob.bytes().unwrap_or_default(), 0.1, 16.0));
            let written = name.trim_start_matches('$');
            let place = file[step.span.start..]
                .find(written)
                .map(|at| step.span.start + at..step.span.start + at + written.len());
            let located = |mut problem: Diagnostic| {
                if matches!(illustration, Illustration::Figure(_)) {
                    problem.message = format!("the image `{name}` cannot be shown: {}", problem.message);
                }
                problem.at(place.unwrap_or(step.span.clone())).within(&lesson.source)
            };
            found.extend(drawn.err().map(located));
        }
    }
    found
}
