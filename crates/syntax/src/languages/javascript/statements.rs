//! Statements, and the names that they bind or narrow.

use std::ops::Range;

use oxc_ast::ast::{
    BinaryOperator, CatchClause, Expression, ForStatement, ForStatementInit, ForStatementLeft, IfStatement,
    LogicalOperator, Statement, SwitchStatement, UnaryOperator,
};
use oxc_span::GetSpan;
use rutter_model::{BindingFlags, Expr, ExprId, List, Span};

use super::Walk;
use super::modules::Export;
use super::types::AWAIT;
use crate::builder::{Builder, Extent, UNKNOWN};

impl<'t> Walk<'t> {
    pub(super) fn statements(&self, b: &mut Builder<'t>, statements: &[Statement<'_>]) {
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                Statement::FunctionDeclaration(function) if self.is_constructor(function, &statements[index + 1..]) => {
                    b.nested(self.at(function.span), |b| self.constructor_function(b, function));
                }
                _ => self.statement(b, statement),
            }
        }
    }

    fn statement(&self, b: &mut Builder<'t>, statement: &Statement<'_>) {
        self.piece(b, statement.span(), |b| {
            match statement {
                Statement::ExpressionStatement(it) => _ = self.expression(b, &it.expression),
                Statement::BlockStatement(it) => self.block(b, it.span, &it.body),
                Statement::ReturnStatement(it) => {
                    let value = if let Some(value) = &it.argument { self.expression(b, value) } else { b.null() };
                    b.returns(value);
                }
                Statement::ThrowStatement(it) => _ = self.expression(b, &it.argument),
                Statement::IfStatement(it) => self.conditional(b, it),
                Statement::WhileStatement(it) => {
                    self.assume(b, &it.test, true, self.range(it.body.span()));
                    self.expression(b, &it.test);
                    self.statement(b, &it.body);
                }
                Statement::DoWhileStatement(it) => {
                    self.statement(b, &it.body);
                    self.expression(b, &it.test);
                }
                Statement::ForStatement(it) => b.block(self.at(it.span), |b| self.counting_loop(b, it)),
                Statement::ForInStatement(it) => {
                    self.expression(b, &it.right);
                    let key = b.literal("String");
                    b.block(self.at(it.span), |b| self.for_each(b, &it.left, key, &it.right, &it.body));
                }
                Statement::ForOfStatement(it) => {
                    let source = self.expression(b, &it.right);
                    let method = if it.r#await { "[Symbol.asyncIterator]" } else { "[Symbol.iterator]" };
                    b.implicit_call(source, method, None, self.at(it.right.span()).end);
                    let element = b.element(source);
                    let element = if it.r#await { b.unwrap(element, AWAIT) } else { element };
                    b.block(self.at(it.span), |b| self.for_each(b, &it.left, element, &it.right, &it.body));
                }
                Statement::SwitchStatement(it) => self.switch(b, it),
                Statement::TryStatement(it) => {
                    self.block(b, it.block.span, &it.block.body);
                    it.handler.iter().for_each(|handler| self.catch(b, handler));
                    it.finalizer.iter().for_each(|block| self.block(b, block.span, &block.body));
                }
                Statement::LabeledStatement(it) => self.statement(b, &it.body),
                Statement::WithStatement(it) => {
                    self.expression(b, &it.object);
                    self.statement(b, &it.body);
                }
                Statement::DebuggerStatement(_) => return b.keyword_call("debugger", &[], UNKNOWN),
                _ if let Some(declaration) = statement.as_declaration() => self.declaration(b, declaration, Export::No),
                _ if let Some(declaration) = statement.as_module_declaration() => self.import_or_export(b, declaration),
                _ => {}
            }
            UNKNOWN
        });
    }

    fn block(&self, b: &mut Builder<'t>, span: oxc_span::Span, statements: &[Statement<'_>]) {
        b.block(self.at(span), |b| self.statements(b, statements));
    }

    fn conditional(&self, b: &mut Builder<'t>, mut branch: &IfStatement<'_>) {
        let mut follows_else = false;
        // A chain of `else if` may be of any length.
        loop {
            let last = match &branch.consequent {
                Statement::BlockStatement(block) => block.body.last(),
                only => Some(only),
            };
            let leaves = matches!(
                last,
                Some(
                    Statement::ReturnStatement(_)
                        | Statement::ThrowStatement(_)
                        | Statement::ContinueStatement(_)
                        | Statement::BreakStatement(_)
                )
            );
            let body = self.range(branch.consequent.span());
            let rest =
                if leaves && !follows_else { b.rest_of_block(body.end) } else { body.end..self.at(branch.span).end };
            self.assume(b, &branch.test, true, body);
            self.assume(b, &branch.test, false, rest);
            self.expression(b, &branch.test);
            self.statement(b, &branch.consequent);
            match &branch.alternate {
                Some(Statement::IfStatement(next)) => (branch, follows_else) = (next, true),
                Some(otherwise) => return self.statement(b, otherwise),
                None => return,
            }
        }
    }

    fn counting_loop(&self, b: &mut Builder<'t>, it: &ForStatement<'_>) {
        match &it.init {
            Some(ForStatementInit::VariableDeclaration(declaration)) => self.variables(b, declaration, Export::No),
            first => _ = self.optional(b, first.as_ref().and_then(ForStatementInit::as_expression)),
        }
        self.optional(b, it.test.as_ref());
        self.optional(b, it.update.as_ref());
        self.statement(b, &it.body);
    }

    fn for_each(
        &self,
        b: &mut Builder<'t>,
        left: &ForStatementLeft<'_>,
        value: ExprId,
        source: &Expression<'_>,
        body: &Statement<'_>,
    ) {
        if let ForStatementLeft::VariableDeclaration(declaration) = left {
            let from = self.at(source.span()).end;
            for declarator in &declaration.declarations {
                self.destructure(b, &declarator.id, value, &mut |b, name, part| b.local(b.source(name), part, from));
            }
        } else if let Some(target) = left.as_assignment_target() {
            self.assign_to(b, target, value);
        }
        self.statement(b, body);
    }

    fn switch(&self, b: &mut Builder<'t>, it: &SwitchStatement<'_>) {
        self.expression(b, &it.discriminant);
        b.block(Span::new(self.at(it.discriminant.span()).end, self.at(it.span).end), |b| {
            for case in &it.cases {
                self.optional(b, case.test.as_ref());
                self.statements(b, &case.consequent);
            }
        });
    }

    fn catch(&self, b: &mut Builder<'t>, clause: &CatchClause<'_>) {
        b.block(self.at(clause.span), |b| {
            if let Some(parameter) = &clause.param {
                self.annotation(b, parameter.type_annotation.as_deref());
                self.destructure(b, &parameter.pattern, UNKNOWN, &mut |b, name, part| {
                    b.bind(b.source(name), part, Extent::Block, BindingFlags::VALUE);
                });
            }
            self.block(b, clause.body.span, &clause.body.body);
        });
    }

    pub(super) fn range(&self, span: oxc_span::Span) -> Range<u32> {
        self.at(span).start..self.at(span).end
    }

    /// Narrows what `instanceof` proves in `range`, given that `condition` came out as `outcome`.
    pub(super) fn assume(&self, b: &mut Builder<'t>, condition: &Expression<'_>, outcome: bool, range: Range<u32>) {
        b.nested(self.at(condition.span()), |b| match condition.without_parentheses() {
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
                self.assume(b, &it.argument, !outcome, range);
            }
            Expression::LogicalExpression(it)
                if it.operator == if outcome { LogicalOperator::And } else { LogicalOperator::Or } =>
            {
                self.assume(b, &it.left, outcome, range.clone());
                self.assume(b, &it.right, outcome, range);
            }
            Expression::BinaryExpression(it) if it.operator == BinaryOperator::Instanceof && !range.is_empty() => {
                let (Expression::Identifier(name), Expression::Identifier(class)) = (&it.left, &it.right) else {
                    return;
                };
                let ty = b.implied_name(self.text(class.span), self.at(class.span).start);
                let instance = b.expr(Expr::New { ty, args: List::default() });
                match outcome {
                    true => b.narrow(self.text(name.span), instance, range),
                    false => b.exclude(self.at(name.span), instance, range),
                }
            }
            _ => {}
        });
    }
}
