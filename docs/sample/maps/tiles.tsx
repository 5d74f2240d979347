<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="tiles.png" width="64" height="16"/>
 <tile id="0" type="Grass">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1" type="Plank">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="4"/>
  </objectgroup>
 </tile>
 <tile id="2" type="Brick">
  <properties>
   <property name="solid" type="bool" value="true"/>
   <property name="strength" type="int" value="2"/>
  </properties>
 </tile>
 <tile id="3" type="Coin">
  <properties>
   <property name="trigger" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
