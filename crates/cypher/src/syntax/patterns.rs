//! Patterns. What they say of labels and properties becomes conditions of their `MATCH`.

use super::lexer::Kind;
use super::parser::Parser;
use super::{Comparison, Direction, Expr, Hop, Loop, Match, Op, Path, Variable};
use crate::vocabulary::{LabelTest, Set};
use crate::{Error, Result};

/// How a hop can start, where something other than a pattern could stand too.
const ARROWS: &[&[&str]] = &[&["-", "["], &["-", "-", "("], &["-", "-", ">"], &["<", "-", "["], &["<", "-", "-"]];

impl Parser<'_> {
    /// What follows `MATCH`.
    pub(super) fn patterns(&mut self) -> Result<Match> {
        let mut conditions = Vec::new();
        let paths = self.separated(|parser| parser.path(&mut conditions))?;
        self.filter(&mut conditions)?;
        Ok(Match { paths, conditions, ..Match::default() })
    }

    /// A path that stands as an expression.
    pub(super) fn lone_path(&mut self) -> Result<Match> {
        let mut conditions = Vec::new();
        Ok(Match { paths: vec![self.path(&mut conditions)?], conditions, ..Match::default() })
    }

    /// Whether a node and an arrow come after the next `ahead` tokens, and not an expression in parentheses.
    pub(super) fn sees_path_at(&self, ahead: usize) -> bool {
        let inside = ahead + 1 + usize::from(self.name_at(ahead + 1).is_some());
        if !self.sees_at(ahead, &["("]) || ![")", ":", "{"].iter().any(|text| self.sees_at(inside, &[text])) {
            return false;
        }
        let (mut open, mut next) = (1, inside);
        while open > 0 && self.peek(next).kind != Kind::End {
            open += i32::from(self.sees_at(next, &["("])) - i32::from(self.sees_at(next, &[")"]));
            next += 1;
        }
        ARROWS.iter().any(|arrow| self.sees_at(next, arrow))
    }

    /// Adds the parts of a `WHERE`, if one is next.
    pub(super) fn filter(&mut self, conditions: &mut Vec<Expr>) -> Result<()> {
        let mut pending = Vec::from_iter(self.after("WHERE")?);
        while let Some(condition) = pending.pop() {
            match condition.op {
                Op::And => pending.extend(condition.args.into_iter().rev()),
                _ => conditions.push(condition),
            }
        }
        Ok(())
    }

    fn path(&mut self, conditions: &mut Vec<Expr>) -> Result<Path> {
        let mut variable = None;
        if self.sees_at(1, &["="]) {
            variable = Some(self.variable()?);
            self.advance();
        }
        let at = self.at();
        if self.sees("allShortestPaths") {
            return Err(Error::at(at, "allShortestPaths is not supported; use shortestPath"));
        }
        let is_shortest = self.eat("shortestPath");
        if is_shortest {
            self.expect("(")?;
        }
        let (mut nodes, mut hops) = (vec![self.node_pattern(conditions)?], Vec::new());
        while self.sees("-") || self.sees_at(0, &["<", "-"]) {
            let before = conditions.len();
            let hop = self.hop(conditions)?;
            if is_shortest && conditions.len() > before {
                return Err(Error::at(at, "conditions on the edges of a shortestPath are not supported"));
            }
            hops.push(Hop { is_read: hop.is_read || variable.is_some(), ..hop });
            nodes.push(self.node_pattern(conditions)?);
        }
        if is_shortest {
            self.expect(")")?;
            if !matches!(hops[..], [Hop { lengths: Some((0 | 1, _)), .. }]) {
                return Err(Error::at(at, "shortestPath takes one `*` from 0 or 1, as in (a)-[:CALLS*]->(b)"));
            }
        }
        Ok(Path { variable, is_shortest, nodes, hops })
    }

    fn node_pattern(&mut self, conditions: &mut Vec<Expr>) -> Result<Variable> {
        self.count_step()?;
        let unnamed = Variable::unnamed(self.at());
        self.expect("(")?;
        let variable = if self.name_at(0).is_some() { self.variable()? } else { unnamed };
        if self.sees(":") {
            let (at, test) = (self.at(), self.labels()?);
            conditions.push(self.node(Op::HasLabels(test), vec![variable.read()], at)?);
        }
        self.property_map(&variable, conditions)?;
        self.filter(conditions)?;
        self.expect(")")?;
        Ok(variable)
    }

    fn hop(&mut self, conditions: &mut Vec<Expr>) -> Result<Hop> {
        let mut hop = Hop {
            variable: Variable::unnamed(self.at()),
            types: self.vocabulary.strong_edge_types(),
            direction: Direction::Both,
            lengths: None,
            is_read: false,
        };
        let points_back = self.eat("<");
        self.expect("-")?;
        if self.eat("[") {
            self.hop_details(&mut hop, conditions)?;
            self.expect("]")?;
        }
        self.expect("-")?;
        hop.direction = match (points_back, self.eat(">")) {
            (false, true) => Direction::Out,
            (true, false) => Direction::In,
            _ => Direction::Both,
        };
        Ok(hop)
    }

    fn hop_details(&mut self, hop: &mut Hop, conditions: &mut Vec<Expr>) -> Result<()> {
        if self.name_at(0).is_some() {
            (hop.variable, hop.is_read) = (self.variable()?, true);
        }
        if self.eat(":") {
            hop.types = self.edge_types()?;
        }
        if !self.eat("*") {
            self.property_map(&hop.variable, conditions)?;
            return self.filter(conditions);
        }
        hop.lengths = Some(self.lengths()?);
        let (each, mut of_each) = (Variable::unnamed(self.at()), Vec::new());
        self.property_map(&each, &mut of_each)?;
        for condition in of_each {
            hop.is_read = true;
            let all = Op::Loop(Loop::All, each.clone());
            conditions.push(self.node(all, vec![hop.variable.read(), condition], each.at)?);
        }
        Ok(())
    }

    fn lengths(&mut self) -> Result<(usize, usize)> {
        let (at, least) = (self.at(), self.length()?);
        let most = if self.eat("..") { self.length()? } else { least };
        let (least, most) = (least.unwrap_or(1), most.unwrap_or(usize::MAX));
        if least > most {
            return Err(Error::at(at, format!("no path has at least {least} edges and at most {most}")));
        }
        Ok((least, most))
    }

    fn length(&mut self) -> Result<Option<usize>> {
        if self.peek(0).kind != Kind::Number {
            return Ok(None);
        }
        let length = self.peek(0).text.parse().map_err(|_| self.expected("a whole number of edges"))?;
        self.advance();
        Ok(Some(length))
    }

    fn property_map(&mut self, owner: &Variable, conditions: &mut Vec<Expr>) -> Result<()> {
        if self.eat("{") {
            conditions.extend(self.until("}", |parser| {
                let (at, name) = (parser.at(), parser.name("a property")?);
                parser.expect(":")?;
                let property = parser.node(Op::Property(parser.vocabulary.key(&name)), vec![owner.read()], at)?;
                let sides = vec![property, parser.expression()?];
                parser.node(Op::Compare(vec![Comparison::Equal]), sides, at)
            })?);
        }
        Ok(())
    }

    fn edge_types(&mut self) -> Result<Set> {
        let mut types = Set::default();
        loop {
            let (at, name) = (self.at(), self.name("an edge type")?);
            let known = self.vocabulary.edge_types.iter().map(|it| it.name);
            let place = self.vocabulary.edge_type(&name).ok_or_else(|| Error::unknown("edge type", &name, known));
            types = types.with(Set::of(&[place.map_err(|error| error.or_at(at))?]));
            if !self.eat("|") {
                return Ok(types);
            }
            self.eat(":");
        }
    }

    /// `:A:B`, `:A&!B`, `:A|B`.
    pub(super) fn labels(&mut self) -> Result<LabelTest> {
        self.expect(":")?;
        let mut alternatives = vec![self.label_alternative()?];
        while self.sees("|") && !self.bar_ends_labels() {
            self.advance();
            self.eat(":");
            alternatives.push(self.label_alternative()?);
        }
        Ok(LabelTest(alternatives))
    }

    /// As it does in `[x IN list WHERE x:Class | x.name]`.
    fn bar_ends_labels(&self) -> bool {
        let names_label = self.name_at(1).is_some_and(|name| self.vocabulary.label(name).is_some());
        self.awaited_bars > 0 && !names_label && !self.sees_at(1, &[":"]) && !self.sees_at(1, &["!"])
    }

    fn label_alternative(&mut self) -> Result<(Set, Set)> {
        let (mut all, mut none) = (Set::default(), Set::default());
        loop {
            let side = if self.eat("!") { &mut none } else { &mut all };
            let (at, name) = (self.at(), self.name("a label")?);
            let known = self.vocabulary.labels.iter().map(|it| it.name);
            let label = self.vocabulary.label(&name).ok_or_else(|| Error::unknown("label", &name, known).or_at(at));
            *side = side.with(label?);
            if !self.eat(":") && !self.eat("&") {
                return Ok((all, none));
            }
        }
    }
}
