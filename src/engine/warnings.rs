//! The warnings that need both a sketch's text and its compiled program.

use super::{Sketch, sketch::is_size};
use crate::{
    diagnostic::{Diagnostic, Span},
    glsl::{Outline, slider},
    gpu::Program,
    shader::inputs::{self, Known},
};

impl Sketch {
    /// What is odd about a shader that compiles: slips in its text, inputs that nothing sets, a colour that is never set.
    pub(super) fn warnings(&self, program: &Program) -> Vec<Diagnostic> {
        let is_unset = |name: &str| {
            !inputs::is_ours(name)
                && Known::of(name).is_none()
                && !self.uniforms.contains_key(name)
                && !is_size(&self.text, name)
        };
        let unset: Vec<_> = program.compiled.inputs.iter().filter(|input| is_unset(&input.name)).collect();
        let slots: Vec<_> = self.slots.iter().map(|literal| literal.span.clone()).collect();
        let mut slips = program.compiled.warnings_for(&self.text, &slots);
        if slider::may_have_any(&self.text) {
            slips.extend(slider::find(&Outline::new(&self.text)).into_iter().filter_map(Result::err));
        }
        if unset.is_empty() && !program.compiled.color_name.is_empty() {
            return slips;
        }
        let outline = Outline::new(&self.text);
        let place = |name: &str| -> Span {
            outline.tokens.iter().find(|token| token.text == name).map_or(0..0, |token| token.span())
        };
        let warn = |input: &&crate::shader::Input| {
            let name = &input.name;
            match (input.shape, crate::diagnostic::nearest(name, inputs::UNIFORMS.map(|known| known.0))) {
                (None, _) => Diagnostic::warning(format!("nothing sets the input `{name}`, so it is zero"))
                    .hint("give it a value in the code instead"),
                (_, near) => {
                    let warning = Diagnostic::warning(format!("nothing sets the uniform `{name}`, so it is zero"));
                    let warning = warning.hint(format!("drag its slider in the window, or pass `--set {name}=VALUE`"));
                    near.iter().fold(warning, |warning, near| warning.hint(format!("did you mean `{near}`?")))
                }
            }
            .at(place(name))
        };
        let colorless = Diagnostic::warning("the shader never sets its colour, so the picture is black")
            .hint("assign a `vec4` to its output, which in `mainImage` is a parameter marked `out`");
        let main = if outline.declares("main") { "main" } else { "mainImage" };
        unset
            .iter()
            .map(warn)
            .chain(program.compiled.color_name.is_empty().then(|| colorless.at(place(main))))
            .chain(slips)
            .collect()
    }
}
