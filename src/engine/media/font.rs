//! The stand-in for Shadertoy's font: 16 by 16 cells of Latin-1, from the top left. Red is coverage, alpha is the
//! signed distance to the outline in cells (0.5 on it, and less inside), and green and blue are that distance's
//! gradient.

use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
    outline::{DrawSettings, OutlinePen},
};

pub static CODE_FONT: &[u8] = include_bytes!("../../../assets/fonts/Hack.ttf");
pub static TEXT_FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter.ttf");

/// In cells: the font's size, and where a character's origin lies.
const EM: f32 = 0.72;
const ORIGIN: [f32; 2] = [0.283, 0.25];
/// What stands in the places of control codes, where Shadertoy has signs.
const SIGNS: &str = "◀▶◀▶◀▶▲▼■▶←↑→↓↔↕←↑→↓↔↕●○■□▲△◆◇✓∙";
const GREEK: &str = "αβγδεθλμξπρστφψωΓΔΘΛΠΣΦΨΩ∞∂∫∇√≈≠";

type Point = [f32; 2];

/// A glyph's outline, flattened to line segments.
#[derive(Default)]
struct GlyphOutline {
    edges: Vec<[Point; 2]>,
    start: Point,
    at: Point,
}

fn between(a: Point, b: Point, share: f32) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

impl OutlinePen for GlyphOutline {
    fn move_to(&mut self, x: f32, y: f32) {
        (self.start, self.at) = ([x, y], [x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.edges.push([std::mem::replace(&mut self.at, [x, y]), [x, y]]);
    }

    fn quad_to(&mut self, pull_x: f32, pull_y: f32, x: f32, y: f32) {
        let (from, pull) = (self.at, [pull_x, pull_y]);
        for share in [1.0 / 3.0, 2.0 / 3.0, 1.0] {
            let [x, y] = between(between(from, pull, share), between(pull, [x, y], share), share);
            self.line_to(x, y);
        }
    }

    /// Never called: TrueType fonts have no cubic curves.
    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, x: f32, y: f32) {
        self.line_to(x, y);
    }

    fn close(&mut self) {
        self.line_to(self.start[0], self.start[1]);
    }
}

impl GlyphOutline {
    /// The texel at a point. `texel` is the width of one, in cells.
    fn sample(&self, at: Point, texel: f32) -> [u8; 4] {
        let (mut away, mut least, mut winding) = ([0.0, 0.5], 0.25, 0);
        for &[a, b] in &self.edges {
            let ([x, y], [run, rise]) = ([at[0] - a[0], at[1] - a[1]], [b[0] - a[0], b[1] - a[1]]);
            let share = ((x * run + y * rise) / (run * run + rise * rise).max(1e-12)).clamp(0.0, 1.0);
            let apart = [x - run * share, y - rise * share];
            if apart[0] * apart[0] + apart[1] * apart[1] < least {
                (away, least) = (apart, apart[0] * apart[0] + apart[1] * apart[1]);
            }
            if (a[1] <= at[1]) != (b[1] <= at[1]) && (run * y > rise * x) == (rise > 0.0) {
                winding += if rise > 0.0 { 1 } else { -1 };
            }
        }
        let distance = least.sqrt().max(1e-6) * if winding == 0 { 1.0 } else { -1.0 };
        [-distance / texel, away[0] / distance / 2.0, -away[1] / distance / 2.0, distance]
            .map(|level| ((level + 0.5) * 255.0).round() as u8)
    }
}

/// The texels of a square of this side: with `flip`, the bottom row first.
pub fn atlas(side: usize, flip: bool) -> Vec<[u8; 4]> {
    let (font, cell) = (FontRef::new(CODE_FONT).ok(), side / 16);
    let outline = |code: u8| {
        let character = match code {
            0..32 => SIGNS.chars().nth(code.into())?,
            128..160 => GREEK.chars().nth(usize::from(code - 128))?,
            _ => code.into(),
        };
        let (font, mut outline) = (font.as_ref()?, GlyphOutline::default());
        let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
        font.outline_glyphs().get(font.charmap().map(character)?)?.draw(settings, &mut outline).ok()?;
        let scale = EM / f32::from(font.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
        outline
            .edges
            .iter_mut()
            .flatten()
            .for_each(|point| *point = [0, 1].map(|axis| ORIGIN[axis] + point[axis] * scale));
        Some(outline)
    };
    let outlines = Vec::from_iter((0..=u8::MAX).map(|code| outline(code).unwrap_or_default()));
    let texel = |index: usize| {
        let (x, from_top) = (index % side, if flip { side - 1 - index / side } else { index / side });
        let within = [x % cell, cell - 1 - from_top % cell].map(|along| (along as f32 + 0.5) / cell as f32);
        outlines[from_top / cell * 16 + x / cell].sample(within, (cell as f32).recip())
    };
    (0..side * side).map(texel).collect()
}
