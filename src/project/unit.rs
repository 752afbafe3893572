//! Splices one pass into a single text for the compiler, with Common and its includes, and keeps a source map back to
//! the files.

use super::{
    Dimension, Output, Project,
    directives::{self, DirectiveKind},
};
use crate::diagnostic::{Diagnostic, Edit, Span};

/// A range of one file that was copied into the spliced text.
struct Mapping {
    file: usize,
    /// The range in the file, and the line at which it starts, from 0.
    bytes: Span,
    line: usize,
    /// The offset and the line at which it starts in the spliced text.
    unit_start: usize,
    unit_line: usize,
}

#[derive(Default)]
pub struct SplicedPass {
    pub text: String,
    lines: usize,
    mappings: Vec<Mapping>,
}

impl Project {
    pub fn unit(&self, pass: usize) -> SplicedPass {
        let (own, mut unit, mut done) = (&self.passes[pass], SplicedPass::default(), Vec::new());
        let start = directives::after_version(&self.files[own.file].text);
        unit.copy(self, own.file, 0..start);
        own.define.iter().for_each(|name| unit.write(&format!("#define {name} 1\n")));
        if own.output == Output::Cube {
            unit.write("uniform float shaderstep_face;\n");
        }
        // 2D samplers are declared later, with the dialect's other inputs. Cube and 3D ones must be declared here.
        let is_declared = |name: &str| {
            let declares = |&file: &usize| {
                directives::samplers(&self.files[file].text).iter().any(|own| own.name == name && own.is_declared)
            };
            self.files_of(pass).iter().any(declares)
        };
        for (name, channel) in
            own.channels.iter().filter(|(name, channel)| channel.dimension != Dimension::Flat && !is_declared(name))
        {
            unit.write(&format!("uniform {} {name};\n", channel.dimension.sampler_type()));
        }
        self.common.into_iter().for_each(|common| unit.splice(self, common, 0, &mut done));
        unit.splice(self, own.file, start, &mut done);
        unit
    }
}

impl SplicedPass {
    fn write(&mut self, text: &str) {
        self.text += text;
        self.lines += text.matches('\n').count();
    }

    fn copy(&mut self, project: &Project, file: usize, bytes: Span) {
        let text = &project.files[file].text;
        // Lines are counted on from the file's last range, so that many directives take no quadratic time.
        let earlier = self.mappings.iter().rfind(|mapping| mapping.file == file && mapping.bytes.start <= bytes.start);
        let (from, line) = earlier.map_or((0, 0), |mapping| (mapping.bytes.start, mapping.line));
        let line = line + text[from..bytes.start].matches('\n').count();
        self.mappings.push(Mapping {
            file,
            bytes: bytes.clone(),
            line,
            unit_start: self.text.len(),
            unit_line: self.lines,
        });
        self.write(&text[bytes]);
    }

    /// Appends a file from the offset `from`, with its includes expanded. Each file is included only once, as in
    /// glslViewer.
    fn splice(&mut self, project: &Project, file: usize, mut from: usize, done: &mut Vec<usize>) {
        done.push(file);
        let (text, mut includes) = (&project.files[file].text, project.files[file].includes.iter());
        for directive in directives::find(text) {
            // A directive takes the rest of its line, which may hold another one.
            self.copy(project, file, from..directive.line.start.max(from));
            from = from.max(directive.line.end);
            let included = (directive.kind == DirectiveKind::Include).then(|| *includes.next()?).flatten();
            if let Some(included) = included.filter(|included| !done.contains(included)) {
                self.splice(project, included, 0, done);
            }
        }
        self.copy(project, file, from..text.len());
        // Two newlines, since a file may end in a line comment or in a macro's backslash.
        self.write("\n\n");
    }

    /// Maps a span of a file to the spliced text.
    pub fn find(&self, file: usize, span: &Span) -> Option<Span> {
        let holds = |mapping: &&Mapping| {
            mapping.file == file && mapping.bytes.start <= span.start && span.end <= mapping.bytes.end
        };
        let start =
            self.mappings.iter().find(holds).map(|mapping| mapping.unit_start + span.start - mapping.bytes.start)?;
        Some(start..start + span.len())
    }

    /// Maps a span of the spliced text to the file that it starts in.
    fn origin(&self, span: &Span) -> Option<(usize, Span)> {
        let mapping =
            self.mappings[..self.mappings.partition_point(|mapping| mapping.unit_start <= span.start)].last()?;
        let [start, end] =
            [span.start, span.end].map(|at| (mapping.bytes.start + at - mapping.unit_start).min(mapping.bytes.end));
        Some((mapping.file, start..end))
    }

    /// Maps a line of the spliced text to its file and its line there. Both lines count from 1.
    pub fn origin_of_line(&self, line: usize) -> Option<(usize, usize)> {
        let mapping = self.mappings[..self.mappings.partition_point(|mapping| mapping.unit_line < line)].last()?;
        Some((mapping.file, mapping.line + line - mapping.unit_line))
    }

    /// Maps a diagnostic from the spliced text to its file. One without a span goes to the pass's own file.
    pub fn place(&self, project: &Project, mut problem: Diagnostic) -> Diagnostic {
        let origin = problem.span.as_ref().and_then(|span| self.origin(span));
        let file = origin.as_ref().map_or(self.mappings[0].file, |origin| origin.0);
        let moved = |fix: Edit| {
            let (own, span) = self.origin(&fix.span)?;
            (own == file && span.len() == fix.span.len()).then(|| Edit::new(span, fix.text))
        };
        (problem.span, problem.fix) = (origin.map(|origin| origin.1), problem.fix.take().and_then(moved));
        problem.file = Some(project.files[file].for_diagnostic());
        problem.message = self.renumber(project, file, &problem.message);
        problem.hints = problem.hints.iter().map(|hint| self.renumber(project, file, hint)).collect();
        problem
    }

    /// Rewrites each "line 12" in a message from the spliced text's numbering to that of the files.
    fn renumber(&self, project: &Project, file: usize, words: &str) -> String {
        let renumbered = |(index, part): (usize, &str)| {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
            match part[..part.len() - rest.len()]
                .parse()
                .ok()
                .filter(|_| index > 0)
                .and_then(|line| self.origin_of_line(line))
            {
                Some((own, line)) if own == file => format!("{line}{rest}"),
                Some((own, line)) => format!("{line} of {}{rest}", super::label(&project.files[own].name)),
                None => part.into(),
            }
        };
        Vec::from_iter(words.split("line ").enumerate().map(renumbered)).join("line ")
    }
}
