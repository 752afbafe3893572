//! Text sizes, spacing, and every colour by its role, for the light and the dark theme.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

use super::fonts;
pub use super::fonts::bold;
use crate::glsl::highlight::TokenClass;

pub struct Palette {
    is_dark: bool,
    pub background: Color32,
    /// Code, cards and plots.
    pub surface: Color32,
    pub control: Color32,
    pub control_hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
    pub value: Color32,
    /// The curves of a plot's four components.
    pub curves: [Color32; 4],
}

impl Palette {
    pub fn token(&self, class: TokenClass) -> Color32 {
        rgb(if self.is_dark { class.color().dark } else { class.color().light })
    }
}

const fn rgb(hex: u32) -> Color32 {
    let [_, r, g, b] = hex.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

const DARK: Palette = Palette {
    is_dark: true,
    background: rgb(0x16181d),
    surface: rgb(0x0f1115),
    control: rgb(0x262a33),
    control_hovered: rgb(0x343a47),
    line: rgb(0x2b303a),
    text: rgb(0xc9ced8),
    strong: rgb(0xffffff),
    weak: rgb(0x8b93a3),
    accent: rgb(0x7c9cff),
    on_accent: rgb(0x0d1230),
    good: rgb(0x56d68a),
    warning: rgb(0xf2c14e),
    bad: rgb(0xff7b84),
    value: rgb(0xffd98a),
    curves: [rgb(0xff7b84), rgb(0x56d68a), rgb(0x6cb2ff), rgb(0xc9ced8)],
};

const LIGHT: Palette = Palette {
    is_dark: false,
    background: rgb(0xf5f6f8),
    surface: rgb(0xffffff),
    control: rgb(0xe4e7ec),
    control_hovered: rgb(0xd4d9e2),
    line: rgb(0xd8dce3),
    text: rgb(0x343a46),
    strong: rgb(0x05070c),
    weak: rgb(0x646c7c),
    accent: rgb(0x3757d5),
    on_accent: rgb(0xffffff),
    good: rgb(0x147a3f),
    warning: rgb(0x8f6200),
    bad: rgb(0xc72c3b),
    value: rgb(0x7a4b00),
    curves: [rgb(0xd62f3f), rgb(0x148a45), rgb(0x1f66e0), rgb(0x343a46)],
};

pub const RADIUS: u8 = 6;
pub const CODE_SIZE: f32 = 13.0;

fn palette_of(theme: Theme) -> &'static Palette {
    if theme == Theme::Dark { &DARK } else { &LIGHT }
}

pub fn background(theme: Theme) -> Color32 {
    palette_of(theme).background
}

pub fn palette(ui: &egui::Ui) -> &'static Palette {
    palette_of(Theme::from_dark_mode(ui.visuals().dark_mode))
}

pub fn install(context: &egui::Context) {
    fonts::install(context);
    for theme in [Theme::Dark, Theme::Light] {
        context.style_mut_of(theme, |style| apply(style, palette_of(theme)));
    }
}

fn apply(style: &mut egui::Style, colors: &Palette) {
    style.text_styles = [
        (TextStyle::Heading, bold(20.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Monospace, FontId::monospace(CODE_SIZE)),
    ]
    .into();
    // No animations: each of their frames would cost a software driver a whole redraw.
    style.animation_time = 0.0;
    style.scroll_animation = egui::style::ScrollAnimation::none();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(6.0, 6.0), vec2(9.0, 4.0), vec2(36.0, 24.0));
    spacing.scroll = egui::style::ScrollStyle { bar_width: 6.0, ..egui::style::ScrollStyle::solid() };
    spacing.scroll.fade.strength = 0.0;
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 360.0;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (colors.background, colors.background, colors.surface);
    visuals.faint_bg_color = colors.control.gamma_multiply(0.5);
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) =
        (colors.accent, colors.warning, colors.bad);
    visuals.weak_text_color = Some(colors.weak);
    visuals.window_stroke = Stroke::new(1.0, colors.control_hovered);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(10), CornerRadius::same(8));
    visuals.selection = egui::style::Selection {
        bg_fill: colors.background.lerp_to_gamma(colors.accent, 0.38),
        stroke: Stroke::new(1.0, colors.strong),
    };
    (visuals.slider_trailing_fill, visuals.handle_shape) = (true, egui::style::HandleShape::Circle);
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, colors.accent);
    visuals.numeric_color_space = egui::style::NumericColorSpace::Linear;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, colors.background, colors.text, Stroke::new(1.0, colors.line)),
        (&mut widgets.inactive, colors.control, colors.text, Stroke::NONE),
        (&mut widgets.hovered, colors.control_hovered, colors.strong, Stroke::NONE),
        (&mut widgets.open, colors.control_hovered, colors.strong, Stroke::NONE),
        // A widget that has the focus looks like this too.
        (&mut widgets.active, colors.control_hovered, colors.strong, Stroke::new(1.5, colors.accent)),
    ];
    for (state, fill, text, outline) in states {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke, state.expansion) = (fill, fill, outline, 0.0);
        (state.fg_stroke, state.corner_radius) = (Stroke::new(1.5, text), CornerRadius::same(RADIUS));
    }
}
