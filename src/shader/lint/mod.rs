//! Lints: warnings for code that compiles, but is clearly not what was meant or would fail in a browser. Each reads the
//! syntax tree of the preprocessed text, and stays quiet when in doubt.

mod bytes;
mod code;
mod color_flow;
mod effects;
mod empty_body;
mod no_effect;
mod run_on;
mod types;
mod unread;
mod webgl;

use code::ExpandedCode;
use serde::{Deserialize, Serialize};

use super::{CompileJob, Compiled, dialect::Wrapping};
use crate::{
    diagnostic::{Diagnostic, Edit, Span, deduplicate},
    glsl::{self, Outline},
    native::glslang,
    project::Output,
};

/// More warnings of one kind than this would bury the others.
const MAX_OF_A_KIND: usize = 10;
/// In a longer text the fixes are tried only all together, since each trial is a compile.
const SHORT_TEXT_BYTES: usize = 32 << 10;

/// What is needed to update the warnings when a slider moves, which does not recompile.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SliderSpans {
    /// Where the slots stood in the text that was compiled.
    slots: Vec<Span>,
    /// Colour literals that hold a slot. They are checked again with their current numbers.
    colors: Vec<Span>,
}

/// The warnings of a job that has compiled. None of them depends on the value of a slot.
pub(super) fn warnings(job: &CompileJob, outline: &Outline, wrapping: &Wrapping) -> (Vec<Diagnostic>, SliderSpans) {
    let slots: Vec<_> = job.slots.iter().map(|slot| slot.span.clone()).collect();
    let expansion = wrapping.expansion();
    let Some(code) = ExpandedCode::new(outline, expansion.as_ref(), &slots, wrapping.dialect) else {
        return Default::default();
    };
    // A buffer stores any float unclamped, so values up to 255 are no mistake there.
    let is_shown = !matches!(job.variant, super::Variant::Store(Output::Floats | Output::Cube));
    let (mut warnings, colors) = if is_shown { bytes::warnings(&code) } else { Default::default() };
    for kind in [empty_body::warnings, no_effect::warnings, run_on::warnings, unread::warnings, webgl::warnings] {
        warnings.extend(kind(&code));
    }
    warnings.sort_by_key(|warning| warning.span.as_ref().map(|span| span.start));
    // A macro's expansion can hold one fault many times.
    let mut warnings = deduplicate(warnings);
    for warning in &mut warnings {
        warning.fix.take_if(|fix| code.holds_slot(&fix.span));
    }
    drop_failing_fixes(&mut warnings, outline.text);
    (warnings, SliderSpans { slots: with_slider_comments(&slots, outline.text), colors })
}

/// Adds the spans of slider comments. A uniform's slider rewrites its comment, which shifts the text after it as a slot
/// does.
fn with_slider_comments(slots: &[Span], text: &str) -> Vec<Span> {
    let mut all = [slots, &glsl::slider::comment_spans(text)].concat();
    all.sort_by_key(|span| span.start);
    all
}

fn drop_failing_fixes(warnings: &mut [Diagnostic], text: &str) {
    let compiles = |fixes: Vec<Edit>| {
        let fixed = Wrapping::new(&Edit::apply_all(text, fixes));
        fixed.is_ok_and(|fixed| glslang::check(&fixed.assemble(Vec::new(), "")).is_ok())
    };
    let mut fixes: Vec<_> = warnings.iter().filter_map(|warning| warning.fix.clone()).collect();
    fixes.sort_by_key(|fix| fix.span.start);
    let are_apart = fixes.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start);
    if fixes.is_empty() || (are_apart && compiles(fixes)) {
        return;
    }
    for warning in warnings {
        warning.fix.take_if(|fix| text.len() > SHORT_TEXT_BYTES || !compiles(vec![fix.clone()]));
    }
}

impl Compiled {
    /// The warnings for a text that differs from the compiled one only in its slots, which stand at `slots`.
    pub fn warnings_for(&self, text: &str, slots: &[Span]) -> Vec<Diagnostic> {
        let (SliderSpans { slots: old, colors }, slots) = (&self.sliders, with_slider_comments(slots, text));
        let moved = |offset: usize| {
            let last = old.partition_point(|slot| slot.start < offset).checked_sub(1);
            let slot = last.and_then(|last| old.get(last).zip(slots.get(last)));
            slot.map_or(offset, |(old, new)| new.end + offset.saturating_sub(old.end))
        };
        let moved = |span: &Span| moved(span.start)..moved(span.end);
        let mut warnings = self.warnings.clone();
        for warning in &mut warnings {
            warning.span = warning.span.as_ref().map(moved);
            warning.fix = warning.fix.take().map(|fix| Edit::new(moved(&fix.span), fix.text));
        }
        for span in colors.iter().map(moved) {
            let color = text.get(span.clone()).unwrap_or("");
            let new = bytes::scaled(color, &glsl::code_tokens(color));
            warnings.extend(new.map(|new| bytes::warning(&new).at(span.clone()).fixed_by(Some(Edit::new(span, new)))));
        }
        warnings.sort_by_key(|warning| warning.span.as_ref().map(|span| span.start));
        warnings
    }
}
