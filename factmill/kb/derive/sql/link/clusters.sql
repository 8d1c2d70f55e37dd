-- Within a document, spread what the anchors say to the other mentions of the same thing.

-- A cluster goes by its fullest name.
create or replace table clusters as
with fullest as (
    select arg_min(mention, mention - (length(name) << 32)) as mention
    from spans
    group by cluster
),
anchored as (
    select cluster, arg_min(entity, mention + if(method = 'subject', 0, 1 << 30)) as entity
    from anchors
    group by cluster
),
valued as (
    select cluster, arg_min(entity, mention + (coalesce(latest - earliest, 0) << 32)) as entity
    from value_spans
    group by cluster
)
select spans.cluster, doc, start_char, end_char, type, kind,
    coalesce(anchored.entity, valued.entity) as entity,
    coalesce(senses.sense_name, spans.name) as name, coalesce(sense_spans.label, senses.label, spans.text) as text
from spans
semi join fullest using (mention)
left join anchored on anchored.cluster = spans.cluster
left join valued on valued.cluster = spans.cluster
left join (select mention, label from sense_spans) as sense_spans using (mention)
-- "U.S." is "United States".
left join (from senses where not is_demonym) as senses on senses.name = spans.name and kind = 'place';

-- A page links a name once, and means the same thing by it afterwards.
create or replace table anchored_names as
select doc, name, arg_min(entity, mention) as entity, count(distinct entity) = 1 as is_unique
from anchors
where kind not in ('date', 'number')
group by doc, name;

update clusters set entity = anchored_names.entity
from anchored_names
where clusters.entity is null and is_unique
    and clusters.doc = anchored_names.doc and clusters.name = anchored_names.name;

-- A lone surname or given name is the page's subject if it fits, or else the only person it fits.
update clusters set entity = person.entity, name = person.name, text = person.text
from (
    with lone as (
        select cluster, doc, name as word from clusters
        where entity is null and kind = 'person' and not contains(name, ' ')
    ),
    fuller as (
        select cluster, doc, unnest(string_split(name, ' ')) as word
        from (
            select cluster, doc, kind, name from spans
            union all
            select cluster, doc, kind, known.name from clusters join known using (entity)
        )
        semi join lone using (doc)
        where kind = 'person' and contains(name, ' ')
    ),
    fits as (
        select distinct lone.cluster, other.entity, other.name, other.text,
            coalesce(other.entity = subjects.entity, false) as is_subject
        from fuller join lone using (doc, word)
        join (from clusters semi join lone using (doc)) as other on other.cluster = fuller.cluster
        left join subjects on subjects.doc = lone.doc
    )
    from fits
    qualify row_number() over (partition by cluster order by is_subject desc, name, text, entity) = 1
        and (is_subject or count(distinct coalesce(entity::varchar, name)) over (partition by cluster) = 1)
) as person
where clusters.cluster = person.cluster;
