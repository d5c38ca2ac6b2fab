-- The example data set: a small shop's year. Every value is derived from a row's number, so each
-- run gives the same rows. `examples/data/generate` writes the files from these views.

CREATE OR REPLACE TEMP VIEW products AS
SELECT format_string('SKU-%03d', row_number() OVER (ORDER BY category, name)) AS sku,
       name, category, CAST(price AS decimal(8, 2)) AS price
FROM VALUES
  ('Cast-iron pan', 'Kitchen', 44.90), ('Kettle', 'Kitchen', 32.50), ('Bread knife', 'Kitchen', 18.00),
  ('Stoneware mug', 'Kitchen', 9.90), ('Wool blanket', 'Living', 79.00), ('Reading lamp', 'Living', 54.95),
  ('Beeswax candle', 'Living', 6.40), ('Fire tongs', 'Fireplace', 21.75), ('Log basket', 'Fireplace', 38.00),
  ('Kindling, 5 kg', 'Fireplace', 7.25), ('Watering can', 'Garden', 16.80), ('Hand trowel', 'Garden', 11.30)
  AS t(name, category, price);

CREATE OR REPLACE TEMP VIEW customers AS
SELECT CAST(id AS int) AS customer_id,
       format_string('Customer %03d', id) AS name,
       array('DE', 'DE', 'DE', 'FR', 'FR', 'US', 'US', 'ES', 'IT')[pmod(hash(id, 1), 9)] AS country,
       format_string('%05d', 1000 + pmod(hash(id, 2), 60000)) AS postcode,
       date_add(DATE '2023-01-01', pmod(hash(id, 3), 730)) AS joined
FROM range(1, 201);

CREATE OR REPLACE TEMP VIEW orders AS
SELECT order_id, customer_id, day, sku, quantity,
       CAST(quantity * price AS decimal(10, 2)) AS amount, status
FROM (
  SELECT id AS order_id,
         1 + pmod(hash(id, 4), 200) AS customer_id,
         -- Orders grow denser towards December.
         date_add(DATE '2025-01-01', CAST(364.99 * pow(id / 5000, 0.8) AS int)) AS day,
         format_string('SKU-%03d', 1 + pmod(hash(id, 5), 12)) AS sku,
         array(1, 1, 1, 1, 2, 2, 3, 6)[pmod(hash(id, 6), 8)] AS quantity,
         CASE WHEN pmod(hash(id, 7), 100) < 88 THEN 'delivered'
              WHEN pmod(hash(id, 7), 100) < 94 THEN 'returned'
              WHEN pmod(hash(id, 7), 100) < 99 THEN 'cancelled' END AS status
  FROM range(1, 5001))
JOIN products USING (sku);
