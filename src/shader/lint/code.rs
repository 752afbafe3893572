//! The syntax tree that the lints read, with a map from its tokens back to the learner's text.

use super::effects::Effects;
use crate::{
    diagnostic::Span,
    glsl::{self, Outline, Token, tree::Tree},
    shader::{Dialect, dialect::Expansion},
};

pub struct ExpandedCode<'a> {
    /// The learner's text.
    pub source: &'a Outline<'a>,
    /// The preprocessed text, which the tree is parsed from.
    pub expanded: &'a str,
    pub tree: Tree<'a>,
    pub effects: Effects<'a>,
    pub dialect: Dialect,
    /// For each token of the tree, the index of the learner's token that it came from, as in `Expansion::origins`.
    origins: Vec<usize>,
    slots: &'a [Span],
}

impl<'a> ExpandedCode<'a> {
    pub fn new(
        source: &'a Outline<'a>,
        expansion: Option<&'a Expansion>,
        slots: &'a [Span],
        dialect: Dialect,
    ) -> Option<Self> {
        let expanded = expansion.map_or(source.text, |expansion| &expansion.text);
        let tree = Tree::new(expanded)?;
        let origins = expansion.map_or_else(|| (0..tree.tokens.len()).collect(), |expansion| expansion.origins.clone());
        let is_whole = origins.len() == tree.tokens.len() && origins.iter().all(|&origin| origin < source.tokens.len());
        is_whole.then(|| Self { source, expanded, effects: Effects::new(&tree), tree, dialect, origins, slots })
    }

    /// Whether the tokens at `index - 1` and `index` come from the same macro call.
    fn is_joined(&self, index: usize) -> bool {
        index > 0 && self.origins.get(index) == self.origins.get(index - 1)
    }

    /// The index of a tree token in the learner's text. `None` if a macro produced it.
    pub fn origin(&self, index: usize) -> Option<usize> {
        let origin = *self.origins.get(index)?;
        let is_alone = !self.is_joined(index) && !self.is_joined(index + 1);
        (is_alone && self.source.word(origin) == self.tree.word(index)).then_some(origin)
    }

    /// A tree token as it stands in the learner's text. `None` if a macro produced it.
    pub fn written(&self, index: usize) -> Option<Token<'a>> {
        self.origin(index).map(|origin| self.source.tokens[origin])
    }

    /// Where a token stands, or else the name of the macro that made it.
    pub fn place(&self, index: usize) -> Span {
        let (tokens, origin) = (&self.source.tokens, self.origins[index]);
        let is_call = self.origin(index).is_none() && tokens[origin].text == ")";
        let name = is_call.then(|| glsl::opening(tokens, origin)?.checked_sub(1)).flatten();
        tokens[name.unwrap_or(origin)].span()
    }

    /// The bytes of the learner's text that became exactly these tokens.
    pub fn bytes(&self, run: &Span) -> Option<Span> {
        let is_whole = !run.is_empty() && !self.is_joined(run.start) && !self.is_joined(run.end);
        is_whole.then(|| self.place(run.start).start..self.source.tokens[self.origins[run.end - 1]].end())
    }

    /// The learner's code for these tokens, if it stays as it is when sliders move.
    pub fn quote(&self, run: &Span) -> Option<&'a str> {
        self.source.text.get(self.bytes(run).filter(|bytes| !self.holds_slot(bytes))?)
    }

    pub fn holds_slot(&self, bytes: &Span) -> bool {
        let next = self.slots.partition_point(|slot| slot.end <= bytes.start);
        self.slots.get(next).is_some_and(|slot| slot.start < bytes.end)
    }

    /// The learner's tokens that are not in the tree as written: those in a macro's arguments or an `#if` that is off.
    pub fn hidden(&self) -> impl Iterator<Item = Token<'a>> {
        let mut is_hidden = vec![true; self.source.tokens.len()];
        (0..self.origins.len()).filter_map(|index| self.origin(index)).for_each(|origin| is_hidden[origin] = false);
        self.source.tokens.iter().zip(is_hidden).filter(|(_, is_hidden)| *is_hidden).map(|(token, _)| *token)
    }

    /// The indentation of a token that is written first on its line.
    pub fn indent(&self, index: usize) -> Option<usize> {
        let origin = self.origin(index)?;
        let previous_end = self.source.tokens[..origin].last().map_or(0, Token::end);
        let (_, before) = self.source.text[previous_end..self.source.tokens[origin].start].rsplit_once('\n')?;
        Some(before.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum())
    }
}
