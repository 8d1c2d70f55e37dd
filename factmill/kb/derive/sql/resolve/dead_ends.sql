-- An edge with nothing before it or nothing after it is on no cycle.

delete from edges
where fact not in (
    select fact from edges as edge
    semi join edges as before on before.relation = edge.relation and before.target = edge.source
    semi join edges as after on after.relation = edge.relation and after.source = edge.target
);
