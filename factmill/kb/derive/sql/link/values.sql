-- Give dates and numbers their values, which Python has read into `parsed_values`.

create or replace table value_entities as
select (select count(*) from known)::integer + row_number() over (order by entity_id)::integer as entity, *
from (select distinct * exclude (text) from parsed_values);

create or replace table value_spans as
with finest as (
    select mention, cluster, arg_min(entity, (coalesce(latest - earliest, 0) << 32) + entity) as entity
    from value_texts
    join parsed_values on value_texts.text = parsed_values.text and kind::varchar = value_type
    join (select entity_id, entity from value_entities) using (entity_id)
    group by mention, cluster
)
select mention, cluster, entity, earliest, latest from finest join value_entities using (entity);

drop table value_texts;
