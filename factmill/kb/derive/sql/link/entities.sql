-- Each mention's entity, and each entity's type and Wikidata id.

create or replace table linked as
select spans.doc, spans.start_char, spans.end_char, spans.text, spans.type,
    coalesce(anchors.entity, value_spans.entity, same_name.entity, cluster_entities.entity) as entity,
    case
        when anchors.entity is not null then anchors.method
        when value_spans.entity is not null then 'value'
        when is_shown is not null then 'demonym'
        when same_name.entity is not null then 'coreference'
        else cluster_entities.method
    end as link_method,
    coalesce(is_shown, true) as is_shown
from spans
join cluster_entities using (cluster)
left join (select mention, entity, method from anchors) as anchors using (mention)
left join (select mention, entity from value_spans) as value_spans using (mention)
left join (select mention, is_shown from sense_spans) using (mention)
-- Links split a cluster in which the tagger joined two things.
left join (from anchored_names where is_unique) as same_name using (doc, name);

create or replace table qids as
with wanted as (
    select entity, coalesce(wiki, getvariable('wiki')) as wiki, page_id, replace(label, '_', ' ') as title,
        'title' as method
    from known
    union all by name
    -- A name alone is trusted where it is distinctive, and nothing else here has it.
    select entity, getvariable('wiki') as wiki, label as title, 'name' as method
    from (from named_entities qualify count(*) over (partition by name) = 1) anti join known using (name)
    where is_distinctive
),
found as (
    select entity, qid, 'page_id' as method, 1 as trust
    from given_ids join wanted using (page_id) where coalesce(given_ids.wiki = wanted.wiki, true)
    union all
    select entity, qid, method, 2
    from given_ids join wanted using (title) where coalesce(given_ids.wiki = wanted.wiki, true)
    union all
    select entity, subject, method, 3
    from reference_statements join wanted on relation_id = wiki and object = title
    union all
    select entity, qid, qid_method, 4 from known join imported_entities using (entity_id)
    where qid is not null
)
select entity, arg_min(qid, trust) as qid, arg_min(method, trust) as qid_method
from (
    select entity, trust, min(qid) as qid, min(method) as method
    from found group by all having min(qid) = max(qid)
)
group by entity;

create or replace table entity_types as
select entity, type, count(*) as uses, bool_or(is_shown) as is_shown from linked group by all;

create or replace table things as
with types as (
    select entity, arg_min(type, (-uses, type)) as type, bool_or(is_shown) as is_mentioned
    from entity_types
    group by entity
)
select * replace (coalesce(is_mentioned, false) as is_mentioned)
from (
    select entity, entity_id, label, doc_id, url from known
    union all by name
    from value_entities
    union all by name
    select entity, entity_id, label from named_entities
)
left join types using (entity)
left join qids using (entity);

drop table spans;
drop table anchors;
drop table anchored_names;
drop table value_spans;
