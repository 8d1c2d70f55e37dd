-- Give dates and numbers their values, which Python has read into `parsed_values`.

create or replace table value_entities as
select (select count(*) from known)::integer + row_number() over (order by entity_id)::integer as entity, *
from (select distinct * exclude (text) from parsed_values);

create or replace table value_spans as
select mention, cluster, entity, earliest, latest
from spans
join parsed_values on spans.text = parsed_values.text and kind::varchar = value_type
join (select entity_id, entity from value_entities) using (entity_id);
