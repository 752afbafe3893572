//! What each built-in function and variable does, in a sentence, and its curve where it has one.

use std::sync::LazyLock;

use indexmap::IndexMap;

pub struct Builtin {
    /// `T` stands for `float`, `vec2`, `vec3` or `vec4`.
    pub signature: &'static str,
    pub summary: &'static str,
}

impl Builtin {
    pub fn is_function(&self) -> bool {
        self.signature.contains('(')
    }

    /// A variable's type, or a function's result.
    pub fn ty(&self) -> &'static str {
        self.signature.split(' ').next().unwrap_or_default()
    }
}

/// One built-in a line: its signature, ` | `, and its summary.
static BUILTINS: LazyLock<IndexMap<&str, Builtin>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let (signature, summary) = line.split_once(" | ")?;
        let name = signature.split('(').next()?.rsplit(' ').next()?;
        Some((name, Builtin { signature, summary }))
    };
    include_str!("../../assets/builtins.txt").lines().filter_map(entry).collect()
});

pub fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.get(name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    BUILTINS.keys().copied()
}

/// A function of `x` for the help to draw.
pub struct Curve {
    /// Its arguments. `a` and `b` stand for the parameters.
    arguments: &'static str,
    pub range: (f32, f32),
    pub parameters: &'static [CurveParameter],
    pub function: fn(f32, [f32; 2]) -> f32,
}

/// An argument that the reader can change.
pub struct CurveParameter {
    pub label: &'static str,
    pub usual: f32,
    pub range: (f32, f32),
}

impl Curve {
    pub fn usual_parameters(&self) -> [f32; 2] {
        [0, 1].map(|index| self.parameters.get(index).map_or(0.0, |parameter| parameter.usual))
    }

    pub fn call(&self, name: &str, x: &str, [a, b]: [f32; 2]) -> String {
        format!(
            "{name}({})",
            self.arguments.replace('a', &format!("{a:?}")).replace('b', &format!("{b:?}")).replace('x', x)
        )
    }
}

pub fn curve(name: &str) -> Option<Curve> {
    use std::f32::consts::TAU;
    const UNIT: (f32, f32) = (0.0, 1.0);
    let plain = |range, function| Some(Curve { arguments: "x", range, parameters: &[], function });
    let with = |arguments, range, parameters, function| Some(Curve { arguments, range, parameters, function });
    match name {
        "abs" | "length" => plain((-2.0, 2.0), |x, _| x.abs()),
        "sign" => plain((-2.0, 2.0), |x, _| f32::from(x > 0.0) - f32::from(x < 0.0)),
        "floor" => plain((-2.0, 2.0), |x, _| x.floor()),
        "ceil" => plain((-2.0, 2.0), |x, _| x.ceil()),
        "trunc" => plain((-2.0, 2.0), |x, _| x.trunc()),
        "round" | "roundEven" => plain((-2.0, 2.0), |x, _| x.round_ties_even()),
        "fract" => plain((-2.0, 2.0), |x, _| x - x.floor()),
        "mod" => with(
            "x, a",
            (-4.0, 4.0),
            &[CurveParameter { label: "size", usual: 2.0, range: (0.2, 4.0) }],
            |x, [size, _]| x.rem_euclid(size),
        ),
        "min" => with(
            "x, a",
            (-1.0, 2.0),
            &[CurveParameter { label: "other", usual: 0.5, range: (-1.0, 2.0) }],
            |x, [other, _]| x.min(other),
        ),
        "max" => with(
            "x, a",
            (-1.0, 2.0),
            &[CurveParameter { label: "other", usual: 0.5, range: (-1.0, 2.0) }],
            |x, [other, _]| x.max(other),
        ),
        "clamp" => with(
            "x, a, b",
            (-1.0, 2.0),
            &[
                CurveParameter { label: "low", usual: 0.0, range: (-1.0, 0.5) },
                CurveParameter { label: "high", usual: 1.0, range: (0.5, 2.0) },
            ],
            |x, [low, high]| x.max(low).min(high),
        ),
        "mix" => with(
            "a, b, x",
            (-0.5, 1.5),
            &[
                CurveParameter { label: "a", usual: 1.0, range: (-2.0, 2.0) },
                CurveParameter { label: "b", usual: 2.0, range: (-2.0, 2.0) },
            ],
            |x, [a, b]| a + (b - a) * x,
        ),
        "step" => with("a, x", UNIT, &[CurveParameter { label: "edge", usual: 0.5, range: UNIT }], |x, [edge, _]| {
            f32::from(x >= edge)
        }),
        "smoothstep" => with(
            "a, b, x",
            (-0.5, 1.5),
            &[
                CurveParameter { label: "low", usual: 0.0, range: (-0.5, 0.49) },
                CurveParameter { label: "high", usual: 1.0, range: (0.5, 1.5) },
            ],
            |x, [low, high]| {
                let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            },
        ),
        "sin" => plain((0.0, TAU), |x, _| x.sin()),
        "cos" => plain((0.0, TAU), |x, _| x.cos()),
        "tan" => plain((-1.3, 1.3), |x, _| x.tan()),
        "asin" => plain((-1.0, 1.0), |x, _| x.asin()),
        "acos" => plain((-1.0, 1.0), |x, _| x.acos()),
        "atan" => plain((-5.0, 5.0), |x, _| x.atan()),
        "sinh" => plain((-2.0, 2.0), |x, _| x.sinh()),
        "cosh" => plain((-2.0, 2.0), |x, _| x.cosh()),
        "tanh" => plain((-3.0, 3.0), |x, _| x.tanh()),
        "asinh" => plain((-4.0, 4.0), |x, _| x.asinh()),
        "acosh" => plain((1.0, 5.0), |x, _| x.acosh()),
        "atanh" => plain((-0.95, 0.95), |x, _| x.atanh()),
        "radians" => plain((0.0, 360.0), |x, _| x.to_radians()),
        "degrees" => plain((0.0, TAU), |x, _| x.to_degrees()),
        "pow" => {
            with("x, a", UNIT, &[CurveParameter { label: "power", usual: 3.0, range: (0.1, 8.0) }], |x, [power, _]| {
                x.powf(power)
            })
        }
        "exp" => plain((-2.0, 2.0), |x, _| x.exp()),
        "exp2" => plain((-2.0, 2.0), |x, _| x.exp2()),
        "log" => plain((0.1, 4.0), |x, _| x.ln()),
        "log2" => plain((0.1, 4.0), |x, _| x.log2()),
        "sqrt" => plain((0.0, 4.0), |x, _| x.sqrt()),
        "inversesqrt" => plain((0.1, 4.0), |x, _| x.sqrt().recip()),
        _ => None,
    }
}
