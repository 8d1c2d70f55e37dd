-- Which rival values lie in which others, by this KB's facts and the reference's. Things go by
-- their QID where they have one, so that the two can be chained.

create or replace table nodes as
select entity, coalesce(qid, '#' || entity) as node from things where value_type is null;

create or replace table reference_facts as
select entity as subject, relation, object as value, earliest, latest
from reference_statements
join (select entity, qid from things) on qid = reference_statements.subject
join relation_rules using (relation_id);

create or replace table containment as
with recursive
steps as materialized (
    select parts.node as part, wholes.node as whole
    from standing
    semi join (from relation_rules where lies_in) using (relation)
    anti join losses using (fact)
    join nodes as parts on parts.entity = subject
    join nodes as wholes on wholes.entity = object
    union all
    select subject, object
    from reference_statements semi join (from relation_rules where lies_in) using (relation_id)
),
rivals as (
    select unnest(list(node)) as node
    from (
        select subject, relation, node from standing join nodes on entity = object
        union
        select subject, relation, value from reference_facts where earliest is null
    )
    semi join (from relation_rules where single_valued) using (relation)
    group by subject, relation
    having count(*) > 1
),
paths as (
    select distinct node as part, node as whole, 0 as hops from rivals
    union
    select paths.part, steps.whole, hops + 1
    from paths join steps on steps.part = paths.whole
    where hops < 5
)
select distinct part, whole from paths where whole in (from rivals);

create or replace view agreeing as
select part as one, whole as other from containment union select whole, part from containment;
