-- Which rival values lie in which others, by this KB's facts and the reference's. Things go by
-- their QID where they have one, so that the two can be chained.

create or replace table nodes as
select entity, coalesce(qid, '#' || entity) as node from things where value_type is null;

create or replace table reference_facts as
select entity as subject, relation, object as value, earliest, latest
from reference_statements
join (select entity, qid from things) on qid = reference_statements.subject
join relation_rules using (relation_id);

create or replace table enclosures as
with places as materialized (
    select node, label from things join kinds using (type) join nodes using (entity) where kind = 'place'
),
stated as (
    select parts.node as source, wholes.node as target, weight
    from standing
    semi join (from relation_rules where lies_in) using (relation)
    anti join losses using (fact)
    join nodes as parts on parts.entity = subject
    join nodes as wholes on wholes.entity = object
    union all
    -- The title "Camden, New Jersey" says so itself.
    select parts.node, wholes.node, 1
    from places as parts join places as wholes on wholes.label = qualifier_of(parts.label)
    union all
    select subject, object, 1
    from reference_statements semi join (from relation_rules where lies_in) using (relation_id)
)
select 0 as relation, source, target, null::bigint as fact,
    row_number() over (partition by source order by max(weight) desc, target) as place
from stated
group by source, target;

create or replace table rivals as
with held as (
    select subject, relation, node from standing join nodes on entity = object
    union all
    select subject, relation, value from reference_facts where earliest is null
)
select distinct 0 as relation, node
from (
    from held semi join (from relation_rules where single_valued) using (relation)
    qualify count(*) over (partition by subject, relation) > 1
);

create or replace table containment as
select distinct part, whole
from (
    select start as part, node as whole from walks_of('enclosures', 'rivals')
    union all
    select source, target from enclosures semi join rivals on source = node
)
semi join rivals on whole = node;

create or replace view agreeing as
select part as one, whole as other from containment union all select whole, part from containment;
