//! What real drivers need, checked without one: short submissions, and code that FXC and Metal take.

use std::time::Duration;

use naga::{Expression, Statement, TypeInner};
use proptest::prelude::*;
use shaderstep::{
    engine::Sketch,
    gpu::bands::{Area, BAND_TIME, Bands, Cost},
    shader::{self, Variant},
};

use crate::support::{draw, seeded, toy};

proptest! {
    #![proptest_config(seeded(300))]

    /// A cost model: one band of rows takes up to a microsecond a pixel, and the others next to nothing.
    #[test]
    fn bands_cover_each_row_once_and_stay_short_however_uneven_the_rows(
        height in 64u32..1500, start in 0.0..0.9f32, share in 0.1..1.0f32, was_timed: bool,
    ) {
        let dear = (height as f32 * start) as u32..(height as f32 * (start + share)) as u32;
        let cost = Cost { most_instructions: u64::MAX - 1, seconds: was_timed.then_some(1e-6 * share) };
        let (mut bands, mut drawn) = (Bands::new([1920, height], cost), vec![0; height as usize]);
        while !bands.is_done() {
            bands.advance(|areas: &[Area]| {
                let rows = areas.iter().flat_map(|area| area.corner[1]..area.corner[1] + area.size[1]);
                let seconds = |row| if dear.contains(&row) { 1920e-6 } else { 1e-6 };
                let time = Duration::from_secs_f32(rows.inspect(|&row| drawn[row as usize] += 1).map(seconds).sum());
                prop_assert!(time < 6 * BAND_TIME, "{time:?}");
                Ok(time)
            })?;
        }
        prop_assert!(drawn.iter().all(|&times| times == 1));
    }
}

#[test]
fn a_wait_for_the_device_does_not_make_a_coarse_picture_seem_dearer() {
    let measured = |side: u32, milliseconds| {
        let mut bands = Bands::new([side; 2], Cost { most_instructions: 10, seconds: Some(1e-7) });
        bands.advance(|_| Ok::<_, ()>(Duration::from_millis(milliseconds))).unwrap();
        bands.measured().map(|seconds| (seconds * 1e6).round())
    };
    assert_eq!([measured(100, 60), measured(100, 600), measured(200, 80)], [None, Some(60.0), Some(2.0)]);
}

fn module(code: &str, variant: Variant) -> naga::Module {
    shader::compile(&Sketch::plain(&toy(code)).job(variant)).unwrap().spirv.to_naga().unwrap()
}

fn functions(module: &naga::Module) -> impl Iterator<Item = &naga::Function> {
    module.functions.iter().map(|found| found.1).chain(module.entry_points.iter().map(|entry| &entry.function))
}

fn statements(block: &naga::Block) -> Vec<&Statement> {
    fn inner(statement: &Statement) -> Vec<&naga::Block> {
        match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => Vec::new(),
        }
    }
    block.iter().chain(block.iter().flat_map(inner).flat_map(statements)).collect()
}

/// Its left half is red, and its right half green.
const HAZARDS: &str = "vec3 c = vec3(0.0); mat2 m = mat2(0.0); int k = int(U.x);
    c[k] = 1.0; m[k][1 - k] = 1.0;
    for (int i = 0; i < int(iResolution.x); i++) { if (U.y > 9.0) discard; c *= fwidth(U.x); }
    O = vec4(c * (m[0][1] + m[1][0]), 1.0);";

#[test]
fn no_vector_is_written_at_a_run_time_index_and_nothing_is_discarded() {
    assert_eq!(draw(&toy(HAZARDS), [2, 1], 0.0).pixels, [[255, 0, 0], [0, 255, 0]]);
    for variant in [Variant::Picture, Variant::Trace, Variant::Scan] {
        let module = module(HAZARDS, variant);
        for function in functions(&module) {
            let is_vector_or_matrix = |mut pointer| loop {
                match function.expressions[pointer] {
                    Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => pointer = base,
                    Expression::LocalVariable(variable) => {
                        let ty = &module.types[function.local_variables[variable].ty].inner;
                        break matches!(ty, TypeInner::Vector { .. } | TypeInner::Matrix { .. });
                    }
                    _ => break false,
                }
            };
            for statement in statements(&function.body) {
                assert!(!matches!(statement, Statement::Kill));
                if let &Statement::Store { pointer, .. } = statement {
                    assert!(
                        !(matches!(function.expressions[pointer], Expression::Access { .. })
                            && is_vector_or_matrix(pointer))
                    );
                }
            }
        }
    }
}

#[test]
fn nan_and_infinity_are_told_by_their_bits() {
    let code = "uint none = uint(U.x); vec3 v = uintBitsToFloat(uvec3(0x7FC00000u, 0xFF800000u, 0x7F7FFFFFu) + none);
        O = vec4(isnan(v) == bvec3(true, false, false), isinf(v) == bvec3(false, true, false), isnan(v.y), 1);";
    assert_eq!(draw(&toy(code), [1, 1], 0.0).pixels, [[255, 255, 0]]);
    let module = module(code, Variant::Trace);
    let is_test = |expression: &Expression| {
        matches!(
            expression,
            Expression::Relational { fun: naga::RelationalFunction::IsNan | naga::RelationalFunction::IsInf, .. }
        )
    };
    assert!(!functions(&module).flat_map(|function| function.expressions.iter()).any(|found| is_test(found.1)));
}

#[test]
fn a_large_array_starts_at_zero_and_holds_what_is_put_in_it() {
    let code = "vec2 points[1200]; for (int i = 1; i < 1200; i++) points[i] = vec2(i, 2 * i);
        O = vec4(points[int(U.x) * 1199] / 2398.0, 0.0, 1.0);";
    assert!(matches!(draw(&toy(code), [2, 1], 0.0).pixels[..], [[0, 0, 0], [127 | 128, 255, 0]]));
}
