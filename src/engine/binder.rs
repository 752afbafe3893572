//! How one text's sliders reach the GPU: its literals become uniforms, so that moving them needs no new pipeline.

use std::sync::Arc;

use crate::{
    diagnostic::Edit,
    glsl::{literal::Literal, slider},
    gpu::{DrawCall, Inputs, Program, Settings, Size},
    shader::{CompileJob, Slot, Variant},
};

#[derive(Clone, Copy)]
pub(super) struct Binder<'a> {
    pub text: &'a Arc<str>,
    /// The literals that are replaced by uniforms, in the order of the text.
    pub slots: &'a [Literal],
    /// The values of the uniforms that the text declares itself.
    pub uniforms: &'a Settings,
}

impl<'a> Binder<'a> {
    pub fn job(self, variant: Variant) -> CompileJob {
        let slots = self.slots.iter().map(|literal| Slot { span: literal.span.clone(), shape: literal.shape });
        CompileJob { text: self.text.clone(), slots: slots.collect(), variant, unfilterable: Vec::new() }
    }

    pub fn slot_values(self) -> Vec<&'a [f32]> {
        self.slots.iter().map(|literal| &literal.value[..]).collect()
    }

    /// What decides the pipeline. Of a slot, only its type, its lines and whether it is spelt as a float count.
    pub fn pipeline_key(self) -> String {
        let blank = |literal: &Literal| {
            let written = &self.text[literal.span.clone()];
            let is_float = literal.shape.width == 1 && written.contains(['.', 'e', 'E']);
            let suffix = written.contains(['f', 'F', 'u', 'U']);
            let kind = written.split(['(', ' ']).next().filter(|_| written.contains('(')).unwrap_or("");
            Edit::new(
                literal.span.clone(),
                format!("\0{}{kind}{is_float}{suffix}{}", literal.shape, written.lines().count()),
            )
        };
        let comments = slider::comment_spans(self.text).into_iter().map(|span| Edit::new(span, ""));
        Edit::apply_all(self.text, self.slots.iter().map(blank).chain(comments).collect())
    }

    /// With its uniforms set, and no textures yet.
    pub fn draw_call(self, program: Arc<Program>, canvas: Size, inputs: &Inputs) -> DrawCall {
        let slots = self.slot_values();
        let values =
            program.compiled.inputs.iter().map(|input| inputs.value(input, canvas, &slots, self.uniforms)).collect();
        DrawCall { program, canvas, values, channels: Vec::new(), pass: 0 }
    }
}
