//! Turns diagnostics into sentences for the window.

/// A diagnostic as text: its file and line, its message, and its hints.
pub fn with_location(problem: &crate::diagnostic::Diagnostic) -> String {
    let file = problem.source.as_ref().and_then(|source| std::path::Path::new(source.name()).file_name());
    let place = file.zip(problem.position()).map(|(file, (line, _))| format!("{}, line {line}: ", file.display()));
    let hints = problem.hints.iter().map(|hint| format!("\n{}", sentence(hint)));
    place.map_or_else(|| sentence(&problem.message), |place| place + &problem.message) + &hints.collect::<String>()
}

/// Capitalises a diagnostic's message, unless it starts with a file's name.
pub fn sentence(words: &str) -> String {
    if words.split(' ').next().is_some_and(|first| first.contains(['.', '/', '\\'])) {
        return words.into();
    }
    let (first, rest) = words.split_at(words.ceil_char_boundary(1));
    first.to_uppercase() + rest
}
