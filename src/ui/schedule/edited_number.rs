//! Finds the number that the last edit changed. It is drawn as a uniform, so that trying one value after another, by
//! typing or by saving the file, compiles only once.

use std::sync::Arc;

use crate::{
    glsl::{
        self,
        literal::{Literal, Scalar},
    },
    study::StepPage,
    ui::work::{PictureKey, PictureKind},
};

#[derive(Default)]
pub struct EditedNumber {
    /// The step and the text that were last seen.
    seen: Option<(PictureKey, Arc<str>)>,
    pub literal: Option<Literal>,
}

impl EditedNumber {
    pub fn follow(&mut self, page: &StepPage) {
        let now = (PictureKey::of(page, PictureKind::Main), page.sketch.text.clone());
        if self.seen.as_ref() != Some(&now) {
            let before = self.seen.take().filter(|(step, _)| *step == now.0);
            self.literal = before.and_then(|(_, old)| changed_float(&old, &now.1));
            self.seen = Some(now);
        }
    }
}

/// The float in `new` that holds all of its difference from `old`.
fn changed_float(old: &str, new: &str) -> Option<Literal> {
    let is_same = |(old, new): &(u8, u8)| old == new;
    let start = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let same_end = old.bytes().skip(start).rev().zip(new.bytes().skip(start).rev()).take_while(is_same).count();
    let mut before = glsl::tokens(new).take_while(|token| token.start <= start).collect::<Vec<_>>();
    // Only a number's own digits count, and it may end just where the next token starts.
    before.pop_if(|token| token.start == start && token.kind != glsl::Kind::Number);
    let (literal, _) = Literal::read(&before, before.len().checked_sub(1)?)?;
    // A loop with constant bounds is unrolled and needs no budget, which is worth more than a compile.
    let line = new[..literal.span.start].lines().next_back().unwrap_or_default();
    let is_loop_header = glsl::tokens(line).any(|token| matches!(token.text, "for" | "while"));
    (literal.shape.scalar == Scalar::Float && new.len() - same_end <= literal.span.end && !is_loop_header)
        .then_some(literal)
}
